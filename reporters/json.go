package reporters

import (
	"bufio"
	"encoding/json"
	"errors"
)

// WriteJSON writes report.json, holding one step in memory at a time.
func (r *Recording) WriteJSON(out *bufio.Writer) error {
	head := *r.Report
	head.Scenarios = nil
	err := openObject(out, head, "scenarios")
	return errors.Join(err, writeArray(out, r.Scenarios, "}\n", func(scenario ScenarioReport) error {
		others := scenario.OtherAttempts
		scenario.OtherAttempts = nil
		if err := errors.Join(openObject(out, scenario, "steps"), r.WriteSteps(out, scenario.Attempt)); err != nil {
			return err
		}
		if len(others) == 0 {
			return out.WriteByte('}')
		}
		_, _ = out.WriteString(`,"other_attempts":`)
		return writeArray(out, others, "}", func(attempt Attempt) error {
			return errors.Join(openObject(out, attempt, "steps"), r.WriteSteps(out, attempt), out.WriteByte('}'))
		})
	}))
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

func writeArray[T any](out *bufio.Writer, items []T, after string, write func(T) error) error {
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
	_, err := out.WriteString("]" + after)
	return err
}
