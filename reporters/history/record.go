// Package history keeps a small record of each run, and says what changed between runs.
package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brewrun/brewrun/reporters"
)

// Version is the version of a record's file.
const Version = 1

// LargestFile is the limit on a record's file, in bytes.
const LargestFile = 128 << 20

// Record is what is remembered of one run.
type Record struct {
	Version    int              `json:"version"`
	Name       string           `json:"name"`
	Started    time.Time        `json:"started"`
	Status     reporters.Status `json:"status"`
	DurationMS float64          `json:"duration_ms"`
	Totals     reporters.Totals `json:"totals"`
	// Errors kept the run from giving a verdict.
	Errors    []string `json:"errors,omitempty"`
	Scenarios []Result `json:"scenarios"`
	// Findings are those that failed the run.
	Findings []Finding           `json:"findings,omitempty"`
	Coverage map[string]Coverage `json:"coverage,omitempty"`
}

// Result is one scenario in one run.
type Result struct {
	ID         string           `json:"id"`
	Title      string           `json:"title"`
	Status     reporters.Status `json:"status"`
	DurationMS float64          `json:"duration_ms"`
	Code       string           `json:"code,omitempty"`
	Error      string           `json:"error,omitempty"`
}

// Finding is the same from run to run while its Key is.
type Finding struct {
	Key   string `json:"key"`
	Title string `json:"title"`
}

// Coverage is what one run saw of one game.
type Coverage struct {
	Visited   int      `json:"visited"`
	Total     int      `json:"total"`
	Unvisited []string `json:"unvisited,omitempty"`
}

// RecordOf condenses a report.
func RecordOf(report *reporters.Report) Record {
	record := Record{
		Version: Version, Name: report.Name, Started: report.Started, Status: report.Status,
		DurationMS: report.DurationMS, Totals: report.Totals, Coverage: map[string]Coverage{}, Scenarios: make([]Result, 0, len(report.Scenarios)),
	}
	for _, failure := range report.Errors {
		record.Errors = append(record.Errors, brief(failure.Message))
	}
	for _, scenario := range report.Scenarios {
		result := Result{ID: scenario.ID, Title: scenario.Title(), Status: scenario.Status, DurationMS: scenario.DurationMS}
		if failure := scenario.TellingAttempt().Error; failure != nil {
			result.Code, result.Error = failure.Code, brief(failure.Message)
		}
		record.Scenarios = append(record.Scenarios, result)
	}
	for _, finding := range report.Findings {
		if finding.Fails {
			record.Findings = append(record.Findings, Finding{Key: finding.Key(), Title: finding.Title()})
		}
	}
	for game, seen := range report.Coverage {
		record.Coverage[game] = Coverage{Visited: seen.Visited, Total: seen.Total, Unvisited: seen.Unvisited}
	}
	return record
}

func brief(message string) string { return reporters.OneLine(reporters.Clip(message, 300)) }

// ReadRecord reads one file of a history.
func ReadRecord(name string) (Record, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > LargestFile {
		return Record{}, fmt.Errorf("the history file %s is larger than the limit of %d MiB", name, LargestFile>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Record{}, fmt.Errorf("cannot read the history: %w", err)
	}
	record, err := DecodeRecord(data)
	if err != nil {
		return record, fmt.Errorf("%s %w", name, err)
	}
	return record, nil
}

// DecodeRecord reads a record as an editor may have saved it. Its error goes on from the file's name.
func DecodeRecord(data []byte) (record Record, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		err = json.Unmarshal(data, &record)
	}
	switch {
	case record.Version > Version:
		return record, fmt.Errorf("has format version %d, and this brewrun reads version %d", record.Version, Version)
	case err != nil:
		return record, fmt.Errorf("is not a whole history file: %w", err)
	case record.Version != Version || record.Started.IsZero() || slices.ContainsFunc(record.Scenarios, Result.invalid):
		return record, errors.New("is not a history file: it lacks its version, its start, or a scenario's id or status")
	}
	return record, nil
}

func (r Result) invalid() bool {
	return r.ID == "" || !slices.Contains([]reporters.Status{reporters.Passed, reporters.Failed, reporters.Flaky, reporters.Errored, reporters.Skipped}, r.Status)
}
