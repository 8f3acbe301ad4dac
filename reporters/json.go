package reporters

import (
	"bufio"
	"encoding/json"
	"errors"
)

// WriteJSON writes report.json, holding one step in memory at a time.
func (r *Recording) WriteJSON(out *bufio.Writer) error { return r.write(out, r.WriteSteps) }

// WriteOutline writes report.json with an empty list of steps for each attempt.
func (r *Recording) WriteOutline(out *bufio.Writer) error {
	return r.write(out, func(out *bufio.Writer, _ Attempt) error { return closeWith(out, "[]", nil) })
}

func (r *Recording) write(out *bufio.Writer, steps func(*bufio.Writer, Attempt) error) error {
	// open leaves the object of fields, which hold the attempt, open after its steps.
	open := func(fields any, attempt *Attempt) error {
		return errors.Join(r.restorePreviews(attempt), openObject(out, fields, "steps"), steps(out, *attempt))
	}
	head := *r.Report
	head.Scenarios = nil
	return closeWith(out, "}\n", errors.Join(openObject(out, head, "scenarios"), WriteArray(out, r.Scenarios, func(scenario ScenarioReport) error {
		others := scenario.OtherAttempts
		scenario.OtherAttempts = nil
		err := open(&scenario, &scenario.Attempt)
		if err == nil && len(others) > 0 {
			_, _ = out.WriteString(`,"other_attempts":`)
			err = WriteArray(out, others, func(attempt Attempt) error { return closeWith(out, "}", open(&attempt, &attempt)) })
		}
		return closeWith(out, "}", err)
	})))
}

// openObject writes an object's fields and the key of one more, whose value the caller streams.
func openObject(out *bufio.Writer, fields any, key string) error {
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	_, _ = out.Write(data[:len(data)-1])
	_, err = out.WriteString(`,"` + key + `":`)
	return err
}

// closeWith also returns any earlier failure to write, since a bufio.Writer repeats its first error.
func closeWith(out *bufio.Writer, text string, err error) error {
	if err == nil {
		_, err = out.WriteString(text)
	}
	return err
}

// WriteArray streams a JSON array, with each item on a line of its own.
func WriteArray[T any](out *bufio.Writer, items []T, write func(T) error) error {
	_ = out.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		if err := write(item); err != nil {
			return err
		}
	}
	return out.WriteByte(']')
}
