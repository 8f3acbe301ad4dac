package soak_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/reporters"
)

// The checks.
const (
	falsePass        = "false pass"
	falseFailure     = "false failure"
	hang             = "hang"
	noReport         = "no report"
	crash            = "crash"
	leakedProcess    = "process left"
	leakedGoroutine  = "goroutine left"
	leakedDescriptor = "descriptor left"
	leakedFile       = "file left"
)

// leakShare is the part of a round's patience that clearing up may take.
const leakShare = 4

func (r *round) events(dir string) (events []reporters.Event) {
	data, _ := os.ReadFile(r.Path(dir + "/" + reporters.EventsFile))
	for line := range bytes.Lines(data) {
		var event reporters.Event
		if json.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events
}

// checkReport reads a run's reports, which `brewrun report` writes after a kill.
func (r *round) checkReport(dir string, code int) *reporters.Report {
	if code == -1 && r.fault == killBrewrun {
		code = r.finish(r.start(r.Command("report", dir)))
	}
	read := func(name string) []byte {
		data, _ := os.ReadFile(r.Path(dir + "/" + name))
		return data
	}
	var report reporters.Report
	if err := errors.Join(json.Unmarshal(read(reporters.ReportFile), &report), xml.Unmarshal(read(reporters.JUnitFile), &struct{}{})); err != nil {
		r.flaw(noReport, "after exit code %d: %v", code, err)
		return nil
	}
	switch {
	case len(report.Scenarios) == 0 || !bytes.Contains(read(reporters.PageFile), []byte(report.Scenarios[len(report.Scenarios)-1].ID)):
		r.flaw(noReport, "it has no scenarios, or the page lacks the last")
	case (code == 0) != (report.Status == reporters.Passed):
		r.flaw(falsePass, "the exit code is %d, and the report says %s", code, report.Status)
	}
	r.outcome = string(report.Status)
	if at := slices.IndexFunc(report.Scenarios, func(one reporters.ScenarioReport) bool { return one.Status != reporters.Passed }); at >= 0 {
		r.outcome = outcomeOf(report.Scenarios[at])
	}
	return &report
}

func outcomeOf(scenario reporters.ScenarioReport) string {
	if scenario.Error != nil {
		return scenario.Error.Code
	}
	return string(scenario.Status)
}

// checkRemains waits for the round's processes and temporary files to be gone.
func (r *round) checkRemains() {
	var strays []descendant
	var files []string
	eventually(r.patience/leakShare, func() bool {
		if strays, files = survivors(), r.temporaryFiles(); r.soak.host != nil {
			below := descendants(r.soak.host.running.Process.Pid)
			strays = slices.DeleteFunc(strays, func(one descendant) bool { return r.soak.host.owns(one, below) })
		}
		return len(strays)+len(files) == 0
	})
	for _, stray := range strays {
		r.flaw(leakedProcess, "%s", reporters.Clip(stray.command, 200))
	}
	for _, file := range files {
		r.flaw(leakedFile, "%s", file)
	}
	end(strays)
	log := string(must(os.ReadFile(r.log.Name())))
	for _, sign := range []string{"\npanic: ", "\nfatal error: ", "DATA RACE", "[internal-error]"} {
		if strings.Contains(log, sign) {
			r.flaw(crash, "the log has %q", sign)
		}
	}
}

func (r *round) temporaryFiles() []string {
	files := must(filepath.Glob(filepath.Join(r.temp(), "*")))
	_ = filepath.WalkDir(r.root, func(path string, _ fs.DirEntry, _ error) error {
		// A killed process's place in a queue is cleared by the next to come.
		claim := slices.Contains([]string{".place", ".token"}, filepath.Ext(path)) && r.fault != killBrewrun
		if claim || strings.Contains(filepath.Base(path), "partial") {
			files = append(files, path)
		}
		return nil
	})
	return files
}
