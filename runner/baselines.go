package runner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/baseline"
	"github.com/brewrun/brewrun/steps"
)

// baselines is one attempt's dealings with its scenario's baselines.
type baselines struct {
	stage    *Stage
	scenario *hcl.Scenario
	// uses counts each name, so that a step in a loop has a baseline for every round.
	uses    map[string]int
	updates []baseline.Update
	written []string
	// failure is the first mismatch. Play goes on after it, so that one run shows them all.
	failure *Failure
	failed  int
}

// baselineFolder does not depend on which other campaigns or files are in the run.
func (s *Stage) baselineFolder(scenario *hcl.Scenario) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.baselineFolders[scenario] == "" {
		if s.baselineFolders == nil {
			s.baselineFolders = map[*hcl.Scenario]string{}
		}
		file := hcl.Campaign{Scenarios: slices.DeleteFunc(slices.Clone(scenario.Setup.Game.Campaign.Scenarios), func(other *hcl.Scenario) bool {
			return other.Source.File != scenario.Source.File
		})}
		for _, one := range Plan([]*hcl.Campaign{&file}) {
			s.baselineFolders[one.Declared] = baseline.Folder(scenario.Source.File, one.ID)
		}
	}
	return s.baselineFolders[scenario]
}

// comparer is a step's way to the baselines.
type comparer struct {
	*baselines
	trace  *Trace
	record *Outcome
}

func (b *baselines) forStep(trace *Trace, record *Outcome) steps.Baselines {
	if b == nil || trace == nil {
		return nil
	}
	return comparer{b, trace, record}
}

// compare judges the step's latest attachment. differs fills in the mismatch, if there is one.
func (c comparer) compare(data []byte, differs func(expected []byte, mismatch *reporters.Mismatch) error) error {
	step := &c.record.Step
	actual, suffix := step.Evidence[len(step.Evidence)-1], c.latest().Suffix
	name := reporters.Slug(cmp.Or(step.Name, step.Step))
	if c.uses[name+suffix]++; c.uses[name+suffix] > 1 {
		name += fmt.Sprintf(".%d", c.uses[name+suffix])
	}
	mismatch := reporters.Mismatch{Label: actual.Label, Baseline: path.Join(c.stage.baselineFolder(c.scenario), name+suffix), Actual: &actual}
	expected, err := baseline.Read(mismatch.Baseline)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		mismatch.Message, expected = "there is no baseline yet", nil
	case err != nil:
		return engines.Errorf(engines.CodeInternal, "cannot read the baseline: %w", err)
	case bytes.Equal(expected, data):
		return nil
	case bytes.HasPrefix(expected, []byte("version https://git-lfs")):
		return engines.Errorf(engines.CodeBadArguments, "the baseline %s is a Git LFS pointer", mismatch.Baseline).WithHint("Fetch it with: git lfs pull")
	default:
		if err := differs(expected, &mismatch); err != nil {
			mismatch.Message, expected = "the baseline is damaged: "+err.Error(), nil
		}
	}
	switch {
	case mismatch.Message == "":
	case c.stage.UpdateBaselines:
		c.updates = append(c.updates, baseline.Update{Path: mismatch.Baseline, Data: data})
	default:
		if expected != nil {
			mismatch.Expected = c.keep("expected", actual.Kind, expected)
		}
		step.Mismatches = append(step.Mismatches, mismatch)
	}
	return nil
}

func (c comparer) latest() steps.Attachment { return c.record.Attachments[len(c.record.Attachments)-1] }

// keep stores a file beside the latest attachment. The output folder reports a failed write when it is closed.
func (c comparer) keep(role, kind string, data []byte) *reporters.Evidence {
	if c.stage.UpdateBaselines || data == nil {
		return nil
	}
	step, suffix := c.record.Step, c.latest().Suffix
	extension := path.Ext(suffix)
	name := fmt.Sprintf("%02d-%s%s-%s%s", step.Index, cmp.Or(step.Name, step.Step), strings.TrimSuffix(suffix, extension), role, extension)
	evidence, err := c.trace.Store(name, kind, role, data)
	if err != nil {
		return nil
	}
	return &evidence
}

func (c comparer) Image(frame image.Image, how steps.ImageBaseline) error {
	if baseline.Compared(frame.Bounds(), how.Mask) == 0 {
		return engines.AsError(baseline.ErrAllMasked, engines.CodeBadArguments)
	}
	if wasBlurred(&c.record.Step) {
		return engines.Errorf(engines.CodeBadArguments, "a sensitive value is on the screen, and a baseline would keep it").
			WithHint("Capture where it is not shown. A password field does not show it.")
	}
	return c.compare(c.latest().Data, func(expected []byte, mismatch *reporters.Mismatch) error {
		difference, err := baseline.CompareImage(expected, frame, how)
		if difference != nil {
			mismatch.Message, mismatch.Difference = difference.Message, c.keep("difference", reporters.EvidenceImage, difference.PNG)
		}
		return err
	})
}

func (c comparer) State(ignore []string) error {
	data := c.stage.Mask.JSON(c.latest().Data)
	return c.compare(data, func(expected []byte, mismatch *reporters.Mismatch) error {
		before, err := baseline.DecodeState(expected, ignore)
		after, _ := baseline.DecodeState(data, ignore)
		if err != nil || same(before, after) {
			return err
		}
		var d differ
		d.compare("", before, after)
		first := d.changes[0]
		mismatch.Changes = d.changes
		mismatch.Message = fmt.Sprintf("%s is %s, and %s in the baseline", cmp.Or(first.Path, "the value"), shown(first.After), shown(first.Before))
		if others := len(d.changes) + d.more - 1; others > 0 {
			mismatch.Message += " (and " + reporters.Count(others, "more difference") + ")"
		}
		return nil
	})
}

func shown(value []byte) string { return cmp.Or(reporters.Clip(string(value), 120), "absent") }

// judge marks a step with mismatches as failed, without stopping the scenario.
func (b *baselines) judge(record *Outcome, source *hcl.Source) {
	step := &record.Step
	if len(step.Mismatches) == 0 || record.Err != nil {
		return
	}
	first, code := step.Mismatches[0], baseline.CodeMismatch
	if !slices.ContainsFunc(step.Mismatches, func(m reporters.Mismatch) bool { return m.Expected != nil }) {
		code = baseline.CodeMissing
	}
	failure := engines.Errorf(code, "%s: %s", step.Summary, first.Message).
		WithHint("If the game is right, take this as the baseline with --update-baselines, or with: %s", output.AcceptCommand(b.stage.Output.Dir()))
	failure.Location = step.Location
	for _, mismatch := range step.Mismatches {
		failure.Detail += "Baseline: " + mismatch.Baseline + "\n"
	}
	step.Status, step.Error = reporters.Failed, ReportedError(failure, step.Source)
	if b.failed++; b.failure == nil {
		b.failure = &Failure{failure, *cmp.Or(source, &b.scenario.Source)}
	}
}

// conclude adds the baselines to an attempt's verdict. Only an attempt that passed may update them.
func (b *baselines) conclude(failure *Failure) *Failure {
	if failure != nil {
		return failure
	}
	if b.failed > 1 {
		b.failure.Detail += fmt.Sprintf("The report shows %s.", reporters.Count(b.failed-1, "later mismatched step"))
	}
	for _, update := range b.updates {
		if err := update.Write(); err != nil {
			return failureAt(b.scenario, engines.AsError(err, engines.CodeInternal))
		}
		b.written = append(b.written, update.Path)
	}
	return b.failure
}
