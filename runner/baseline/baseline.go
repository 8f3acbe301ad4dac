// Package baseline compares images and state with the copies kept beside a campaign.
package baseline

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/atomicfile"
	"github.com/brewrun/brewrun/reporters/output"
)

// The game looks or stands differently from its baseline, or has none to be compared with.
const (
	CodeMismatch engines.Code = "baseline-mismatch"
	CodeMissing  engines.Code = "baseline-missing"
)

// Dir is the folder, beside a campaign's files, that holds their baselines.
const Dir = "baselines"

// Folder is where a scenario of the given campaign file keeps its baselines on this platform.
func Folder(campaignFile, scenario string) string {
	name := path.Base(campaignFile)
	return path.Join(path.Dir(campaignFile), Dir, strings.TrimSuffix(name, path.Ext(name)), runtime.GOOS, scenario)
}

// Read returns a baseline, whose path has forward slashes.
func Read(name string) ([]byte, error) {
	if info, err := os.Stat(filepath.FromSlash(name)); err == nil && info.Size() > output.LargestFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, output.LargestFile>>20)
	}
	return os.ReadFile(filepath.FromSlash(name))
}

// Update is a baseline and what it is to hold.
type Update struct {
	// Path has forward slashes.
	Path string
	Data []byte
}

// Write replaces the baseline whole or not at all.
func (u Update) Write() error {
	if err := atomicfile.Write(filepath.FromSlash(u.Path), u.Data); err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", u.Path, err)
	}
	return nil
}

var baselinePath = regexp.MustCompile(`^(.*/|)` + Dir + `/([^/]+)/[a-z]+/[^/]+/[^/]+\.(png|json)$`)

// checkTarget lets a downloaded folder name only a baseline of a campaign that is really here.
func checkTarget(target string) error {
	parts := baselinePath.FindStringSubmatch(target)
	if parts == nil || path.Clean(target) != target || strings.Contains(target, `\`) {
		return fmt.Errorf("%q is not the path of a baseline", target)
	}
	campaign := filepath.FromSlash(parts[1] + parts[2] + ".hcl")
	if _, err := os.Stat(campaign); err != nil {
		return engines.Errorf(engines.CodeBadArguments, "the baseline %s belongs to %s, which is not here", target, campaign).
			WithHint("Run accept from the directory that the run was started in.")
	}
	return nil
}

// Offered lists the baselines that an output folder can replace: those of the picked
// scenarios that failed on nothing else. It checks them all before any is written.
func Offered(dir string, picks func(reporters.Scenario) bool) ([]Update, error) {
	report, err := output.Read(dir)
	if err != nil {
		return nil, err
	}
	attempts := map[string]int{}
	for _, scenario := range report.Scenarios {
		if scenario.Status == reporters.Failed && picks(scenario.Scenario) {
			if code := engines.Code(scenario.Error.Code); code == CodeMismatch || code == CodeMissing {
				attempts[scenario.ID] = scenario.Number
			}
		}
	}
	saved, err := output.OpenSaved(dir)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	var updates []Update
	listed := map[string]bool{}
	err = saved.Events(func(event reporters.Event, _ reporters.Line) error {
		if event.Step == nil || attempts[event.Scenario] != event.Attempt {
			return nil
		}
		for _, mismatch := range event.Step.Mismatches {
			if mismatch.Actual == nil || listed[mismatch.Baseline] {
				continue
			}
			listed[mismatch.Baseline] = true
			if err := checkTarget(mismatch.Baseline); err != nil {
				return err
			}
			data, err := saved.Read(*mismatch.Actual)
			if err != nil {
				return err
			}
			updates = append(updates, Update{mismatch.Baseline, data})
		}
		return nil
	})
	return updates, err
}
