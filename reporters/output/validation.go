package output

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/brewrun/brewrun/reporters"
)

// ValidationsFile has a line for each check of the project. It is apart from the events, which are one run's.
const ValidationsFile = "validations.jsonl"

type validation struct {
	Version  int              `json:"version"`
	Type     string           `json:"type"`
	Time     time.Time        `json:"time"`
	Status   reporters.Status `json:"status"`
	Problems []string         `json:"problems,omitempty"`
}

// RecordValidation appends the outcome of a check, which also shows that the folder can be written to.
func RecordValidation(dir string, problems []string) error {
	event := validation{reporters.FormatVersion, "validation", time.Now().UTC(), reporters.Passed, problems}
	if len(problems) > 0 {
		event.Status = reporters.Failed
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(ValidationsFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(event), file.Close())
}
