// Package junit writes junit.xml in the form that Jenkins, GitLab and the GitHub actions all read.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/reporters"
)

// Signature is near the start of the file.
const Signature = "<!-- Written by brewrun. -->"

const listedValues = 20

type document struct {
	report *reporters.Report
	dir    string
	suites
	byName map[string]*suite
}

// Write writes a suite for each campaign and a case for each scenario. Failing
// findings and errors of the run are cases too, so the file is green only if the run is.
// dir is the output folder, seen from the working directory.
func Write(out io.Writer, report *reporters.Report, dir string) error {
	d := &document{report: report, dir: dir, byName: map[string]*suite{}}
	for i := range report.Scenarios {
		d.addScenario(&report.Scenarios[i])
	}
	for _, finding := range report.Findings {
		if finding.Fails {
			d.addFinding(finding.Finding)
		}
	}
	for _, failure := range report.Errors {
		d.suite("run").add(func() []testCase { return []testCase{{Name: failure.Code, Error: problemOf(&failure)}} })
	}
	d.Name, d.Time = reporters.OneLine(cmp.Or(report.Name, reporters.Generator)), seconds(report.DurationMS)
	for _, s := range d.Suites {
		d.Tests, d.Failures, d.Errors = d.Tests+s.Tests, d.Failures+s.Failures, d.Errors+s.Errors
	}
	if _, err := io.WriteString(out, xml.Header+Signature+"\n"); err != nil {
		return err
	}
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	return encoder.Encode(d.suites)
}

func (d *document) suite(name string) *suite {
	name = reporters.OneLine(name)
	if d.byName[name] == nil {
		d.byName[name] = &suite{
			counts: counts{Name: name}, Timestamp: d.report.Started.UTC().Format(time.RFC3339), values: map[string][]string{},
			// Jenkins takes what precedes the last dot for a package.
			Cases:      caseList{class: "brewrun." + strings.ReplaceAll(name, ".", "_")},
			Properties: []property{{"brewrun", d.report.Brewrun}, {"platform", d.report.Platform}},
		}
		d.Suites = append(d.Suites, d.byName[name])
	}
	return d.byName[name]
}

func (d *document) addScenario(scenario *reporters.ScenarioReport) {
	s := d.suite(cmp.Or(scenario.Campaign, d.report.Name, reporters.Generator))
	if s.File == "" && scenario.Source != nil {
		s.File = scenario.Source.File
	}
	s.describe(scenario)
	s.add(func() []testCase { return d.casesOf(scenario) })
}

// casesOf is a scenario's own case, and then one for each of the game's tests.
func (d *document) casesOf(scenario *reporters.ScenarioReport) []testCase {
	c := testCase{Name: reporters.OneLine(scenario.Title()), Time: seconds(scenario.DurationMS), Output: d.output(scenario.Attempt)}
	c.conclude(scenario.Status, scenario.Error, scenario.Reason)
	for _, attempt := range scenario.OtherAttempts {
		c.Time += seconds(attempt.DurationMS)
		if !attempt.Status.Broken() {
			continue
		}
		failure := problemOf(attempt.Error)
		again := rerun{Message: failure.message, Type: failure.code, Trace: lines(failure.body), Output: d.output(attempt)}
		if scenario.Status == reporters.Flaky {
			c.Flaky = append(c.Flaky, again)
		} else {
			c.Reruns = append(c.Reruns, again)
		}
	}
	if scenario.Status == reporters.Flaky && d.report.FailOnFlaky {
		c.Failure = problemOf(scenario.TellingAttempt().Error)
	}
	if scenario.Status == reporters.Flaky {
		c.Output = lines(fmt.Sprintf("flaky: passed on attempt %d\n", scenario.Number)) + c.Output
	}
	cases := []testCase{c}
	for _, own := range scenario.Digest.Cases {
		inner := testCase{Name: c.Name + " / " + reporters.OneLine(own.Name), Time: seconds(own.DurationMS)}
		inner.conclude(own.Status, &reporters.Error{Code: "test-" + string(own.Status), Message: own.Message}, own.Message)
		cases = append(cases, inner)
	}
	return cases
}

func (c *testCase) conclude(status reporters.Status, failure *reporters.Error, reason string) {
	switch status {
	case reporters.Failed:
		c.Failure = problemOf(failure)
	case reporters.Errored:
		c.Error = problemOf(failure)
	case reporters.Skipped:
		c.Skipped = &problem{message: reporters.OneLine(reason), body: reporters.OneLine(reason)}
	}
}

// describe adds a scenario's properties under its game's name. Where scenarios differ, a property lists the first values.
func (s *suite) describe(scenario *reporters.ScenarioReport) {
	facts := map[string]string{"engine": scenario.Engine, "profile": scenario.Profile}
	maps.Copy(facts, scenario.Properties)
	for _, fact := range slices.Sorted(maps.Keys(facts)) {
		one := property{reporters.OneLine(scenario.Game + "." + fact), reporters.OneLine(facts[fact])}
		listed := s.values[one.Name]
		if one.Value == "" || len(listed) > listedValues || slices.Contains(listed, one.Value) {
			continue
		}
		if s.values[one.Name] = append(listed, one.Value); len(listed) == listedValues {
			one.Value = "…"
		}
		if at := slices.IndexFunc(s.Properties, func(p property) bool { return p.Name == one.Name }); at >= 0 {
			s.Properties[at].Value += ", " + one.Value
		} else {
			s.Properties = append(s.Properties, one)
		}
	}
}

func (d *document) addFinding(finding reporters.Finding) {
	failure := finding.AsError()
	if finding.Repro != "" {
		failure.Hint = "Reproduce it with: brewrun " + path.Join(d.dir, finding.Repro)
	}
	d.suite("findings").add(func() []testCase {
		return []testCase{{Name: finding.Title(), Failure: problemOf(failure), Output: d.attach(finding.Evidence)}}
	})
}

func problemOf(failure *reporters.Error) *problem {
	return &problem{message: reporters.OneLine(reporters.Clip(failure.Message, 1000)), code: failure.Code, body: failure.Explain()}
}

func (d *document) output(attempt reporters.Attempt) lines {
	var text strings.Builder
	for _, note := range attempt.Digest.Notes {
		text.WriteString(reporters.OneLine("note ("+note.Code+"): "+reporters.Clip(note.Message, 500)) + "\n")
	}
	return lines(text.String()) + d.attach(attempt.Attachments(), attempt.Digest.Images...)
}

func (d *document) attach(files []reporters.Evidence, images ...string) lines {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	var text strings.Builder
	attached := map[string]bool{}
	for _, file := range append(paths, images...) {
		if !attached[file] {
			attached[file] = true
			fmt.Fprintf(&text, "[[ATTACHMENT|%s]]\n", path.Join(d.dir, file))
		}
	}
	return lines(text.String())
}
