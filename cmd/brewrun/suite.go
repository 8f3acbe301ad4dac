package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// suite is what a run is to play.
type suite struct {
	campaigns []*hcl.Campaign
	planned   []runner.Planned
	// whole is set when planned is one shard's part.
	whole  *reporters.Suite
	output output.Options
}

func (f runFlags) selection() (selection runner.Selection, err error) {
	selection.Tags = f.tags
	if f.policy.Retries < 0 {
		return selection, errors.New("--retries cannot be negative")
	}
	if selection.Run, err = regexp.Compile(f.pattern); err != nil {
		return selection, fmt.Errorf("--run: %w", err)
	}
	return selection, nil
}

func (a *app) loadSuite(paths []string, flags runFlags) (s suite, err error) {
	selection, err := flags.selection()
	if err != nil {
		return s, err
	}
	options, err := a.loadOptions(flags.load)
	if err != nil {
		return s, err
	}
	var diags hcl.Diagnostics
	if s.campaigns, diags = hcl.Load(expand(paths), options); len(diags) > 0 {
		_ = a.refuse(diags)
		return s, a.reportRefusal(s.campaigns, flags, reportedDiagnostics(diags)...)
	}
	all := runner.Plan(s.campaigns)
	if s.planned = selection.Select(all); len(s.planned) == 0 {
		failure := nothingMatched(all, flags)
		a.say(a.stderr, "brewrun: "+failure.Message+"\n"+failure.Hint+"\n")
		return s, a.reportRefusal(s.campaigns, flags, *runner.ReportedError(failure, nil))
	}
	if flags.lastFailed {
		if s.planned, err = lastFailed(s.planned, flags.stage.out); err != nil {
			return s, err
		}
	}
	if err := s.spread(flags); err != nil {
		a.say(a.stderr, "brewrun: "+err.Error()+"\n")
		return s, a.reportRefusal(s.campaigns, flags, *runner.ReportedError(engines.AsError(err, engines.CodeBadArguments), nil))
	}
	return s, nil
}

func nothingMatched(all []runner.Planned, flags runFlags) *engines.Error {
	if len(all) == 0 {
		return engines.Errorf(codeNothingMatched, "the campaign has no scenario").WithHint(`Add one: scenario "NAME" { … }.`)
	}
	var titles, tags, asked []string
	for _, one := range all {
		titles, tags = append(titles, one.Title()), append(tags, one.Tags...)
	}
	hint := "--list shows the scenarios."
	if flags.pattern != "" {
		asked = append(asked, "--run "+steps.Quote(flags.pattern))
		hint = strings.TrimSpace(engines.DidYouMean(flags.pattern, titles) + " " + hint)
	}
	for _, tag := range flags.tags {
		asked = append(asked, "--tag "+steps.Quote(tag))
		if bare := strings.TrimPrefix(tag, "!"); !slices.Contains(tags, bare) {
			hint = fmt.Sprintf("No scenario has the tag %q. %s", bare, steps.Suggest(bare, slices.Compact(slices.Sorted(slices.Values(tags)))))
		}
	}
	return engines.Errorf(codeNothingMatched, "no scenario matches %s, out of %d", strings.Join(asked, " "), len(all)).WithHint("%s", hint)
}
