// Package prose writes what steps return as short text for a model to read.
package prose

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/steps"
)

const (
	mostChanges  = 12
	mostLogs     = 5
	mostFailures = 5
	longestValue = 80
	longestLine  = 400
)

// JSON writes a value on one line.
func JSON(value any) string {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(data.String())
}

// Result describes a step that did not fail. before is the view that the reader already has, if any.
func Result(call steps.Call, step reporters.Step, result any, before *engines.View) string {
	if step.Status == reporters.Skipped {
		return "Skipped: its `when` is false."
	}
	if seen, ok := result.(steps.Observation); ok {
		return observation(call, seen)
	}
	if text, ok := result.(fmt.Stringer); ok {
		return text.String()
	}
	if pictured := shownEvidence(step.Evidence); pictured != "" {
		return "Saved " + pictured
	}
	var lines []string
	seen, hasView := result.(interface{ SeenView() *engines.View })
	plain, _ := engines.Plain(result)
	fields, isObject := plain.(map[string]any)
	if hasView {
		delete(fields, "view")
		delete(fields, "choice")
		delete(fields, "arrived") // a walk that stops short is an error
	}
	if hasView && seen.SeenView() != nil && seen.SeenView().Position != nil {
		delete(fields, "position")
	}
	if entries, isLog := fields["entries"].([]any); isLog && call.Def.Name == "logs" {
		return logText(entries, fields["cursor"])
	}
	if _, own := result.(map[string]any); own || !isObject || len(fields) > 0 {
		lines = append(lines, JSON(plain))
	}
	if hasView && seen.SeenView() != nil {
		lines = append(lines, View(*seen.SeenView(), before))
	}
	if len(lines) == 0 {
		return "OK"
	}
	return strings.Join(lines, "\n")
}

func logText(entries []any, cursor any) string {
	var text strings.Builder
	for _, entry := range entries {
		fields, _ := entry.(map[string]any)
		fmt.Fprintf(&text, "%v: %v\n", fields["level"], fields["message"])
	}
	return text.String() + fmt.Sprintf("[%s. For newer ones, pass since %v.]", reporters.Count(len(entries), "line"), cursor)
}

// Exploration describes what explore found. out is the output folder.
func Exploration(found explore.Result, out string) string {
	lines := []string{steps.Sentence(found.Summary())}
	for _, finding := range found.Findings {
		text := "Note: " + finding.Title()
		if finding.Fails {
			text = "Fault: " + finding.Title()
		}
		if finding.Repro != "" {
			text += " (" + finding.Replay + " repro: " + path.Join(filepath.ToSlash(out), finding.Repro) + ")"
		}
		lines = append(lines, text)
	}
	if len(found.Route) > 0 {
		lines = append(lines, "Played: "+strings.Join(found.Route, "; "))
	}
	if len(found.Unvisited) > 0 {
		lines = append(lines, "Not visited: "+reporters.List(found.Unvisited))
	}
	return strings.Join(lines, "\n")
}

func shownEvidence(evidence []reporters.Evidence) (shown string) {
	for _, file := range evidence {
		if file.Kind == reporters.EvidenceImage || file.Kind == reporters.EvidenceSheet {
			shown = file.Path
		}
	}
	return shown
}

// Aftermath lists what else a step did: changes to the state, warnings and notes.
func Aftermath(step reporters.Step) string {
	var lines, changes []string
	for _, change := range step.Changes[:min(len(step.Changes), mostChanges)] {
		changes = append(changes, describeChange(change))
	}
	if more := len(step.Changes) - len(changes) + step.MoreChanges; more > 0 {
		changes = append(changes, fmt.Sprintf("and %d more", more))
	}
	if changes != nil {
		lines = append(lines, "Changed: "+strings.Join(changes, "; "))
	}
	var remarks []string
	for _, log := range step.Logs {
		if log.Level == engines.LevelWarning || log.Level == engines.LevelError && step.Error == nil {
			remarks = append(remarks, "Log "+log.Level+": "+line(log.Message))
		}
	}
	for _, note := range step.Notes {
		remarks = append(remarks, "Note ["+note.Code+"]: "+line(note.Message))
	}
	if lines = append(lines, remarks[:min(len(remarks), mostLogs)]...); len(remarks) > mostLogs {
		lines = append(lines, fmt.Sprintf("(%d more warnings and notes are in the report.)", len(remarks)-mostLogs))
	}
	return strings.Join(lines, "\n")
}

func line(text string) string { return reporters.OneLine(reporters.Clip(text, longestLine)) }

func describeChange(change reporters.Change) string {
	before, after := reporters.Clip(string(change.Before), longestValue), reporters.Clip(string(change.After), longestValue)
	switch {
	case before == "":
		return change.Path + " = " + after
	case after == "":
		return change.Path + " removed"
	}
	return change.Path + " " + before + " → " + after
}

// Report gives a run's totals and its first failures.
func Report(report *reporters.Report) string {
	var failures []string
	for _, scenario := range report.Scenarios {
		if scenario.Status.Broken() {
			failures = append(failures, fmt.Sprintf("%s: %s\n%s", scenario.Status, scenario.Title(), scenario.Error.Explain()))
		}
	}
	for _, finding := range report.Findings {
		if finding.Fails {
			failures = append(failures, "finding: "+finding.Title()+"\n")
		}
	}
	for _, failure := range report.Errors {
		failures = append(failures, failure.Explain())
	}
	text := report.Totals.String() + ".\n" + strings.Join(failures[:min(len(failures), mostFailures)], "")
	if len(failures) > mostFailures {
		text += fmt.Sprintf("%d more failures are in the report.\n", len(failures)-mostFailures)
	}
	return strings.ReplaceAll(text, "\n\n", "\n")
}
