package explore

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// proof is a finding with the campaign that reproduces it.
type proof struct {
	reporters.Finding
	campaign *hcl.Draft
}

func (s *search) newProof(shown fault) *proof {
	return &proof{Finding: reporters.Finding{Kind: shown.kind, Game: s.setup.Game.Name, Location: shown.place, Message: shown.message, Detail: shown.detail}}
}

func (p *proof) add(line string) { p.Detail = strings.TrimSpace(p.Detail + "\n" + line) }

// draft writes the moves as a campaign.
func (s *search) draft(on *rig, p *proof, moves []move) error {
	calls, err := s.calls(moves)
	calls = slices.Concat(s.prelude, calls)
	p.Detail = strings.TrimSpace("The way there: " + summarise(calls) + "\n" + p.Detail)
	if on.lasting && !on.hasResetSteps() && on.can("restart") {
		calls = slices.Insert(calls, 0, s.stage.Steps.Find("restart").NewCall())
	}
	if len(calls) == 0 {
		calls = []steps.Call{s.stage.Steps.Find("observe").NewCall()}
	}
	name := strings.TrimSpace(p.Kind + " " + p.Location)
	folder, _ := filepath.Abs(s.stage.Output.Dir())
	p.campaign = &hcl.Draft{Path: filepath.Join(folder, "repro", reporters.Slug(name)+".hcl"), Setup: s.setup, Name: "no " + name, Rules: s.driver.Rules, Calls: calls}
	if p.Location != "" {
		p.campaign.Name = "no " + p.Kind + " at " + p.Location
	}
	return err
}

// excuse lets the campaign go past every fault but the one that it is about, and returns the first that it cannot pass.
func (p *proof) excuse(faults []fault, about fault) (stop *fault) {
	rules := &p.campaign.Rules
	for _, met := range faults {
		pattern := "^" + regexp.QuoteMeta(strings.ToValidUTF8(met.message, "\uFFFD")) + "$"
		switch {
		case !met.excusable || met.sameCause(about):
			stop = cmp.Or(stop, &met)
		case !slices.ContainsFunc(rules.IgnoreErrors, func(known *regexp.Regexp) bool { return known.String() == pattern }):
			*rules = rules.With(hcl.Rules{IgnoreErrors: []*regexp.Regexp{regexp.MustCompile(pattern)}})
		}
	}
	return stop
}

// rehearse drafts a campaign, plays its own text from a fresh start, and returns what stopped it.
// It leaves a last explore step to the caller, who can search on this game rather than start others.
func (s *search) rehearse(ctx context.Context, on *rig, p *proof, moves []move, about fault) (*fault, error) {
	if err := s.draft(on, p, moves); err != nil {
		return nil, err
	}
	campaign, diags := p.campaign.Load()
	if len(diags) > 0 {
		return nil, engines.Errorf(engines.CodeBadArguments, "the steps before explore cannot be written as a repro: %s", diags[0].Detail)
	}
	faults, err := s.freshStart(ctx, on, p)
	if stop := p.excuse(faults, about); stop != nil || err != nil {
		return stop, err
	}
	scenario := campaign.Scenarios[0]
	script, _ := scenario.Script()
	player, scope, blocks := *on.player, scenario.NewScope(), slices.Collect(hcl.AllSteps(script))
	player.Rules, player.Patience = scenario.Rules, runner.DefaultPatience
	if p.Replay == unverified {
		blocks = blocks[len(s.prelude):]
	}
	for i, block := range blocks {
		call, err := block.Call(scope)
		if err != nil || call.Def.Name == stepName {
			return nil, err
		}
		outcome := on.witness(player.Do(ctx, call))
		if faults, err = judge(outcome); err != nil {
			return nil, err
		}
		if outcome.Err != nil && len(faults) == 0 {
			return &fault{}, nil // a refusal is the same as no finding
		}
		if outcome.Err != nil && outcome.Invariant == nil && !kills(faults) {
			// Invariants were not checked beside that fault, but will be once it is excused.
			more, _ := judge(player.Do(ctx, s.stage.Steps.Find("observe").NewCall()))
			faults = append(faults, more...)
		}
		if stop := p.excuse(faults, about); stop != nil {
			stop.placeAt(p.Location)
			p.campaign.Calls = p.campaign.Calls[:len(p.campaign.Calls)-len(blocks)+i+1]
			return stop, nil
		}
	}
	return nil, nil
}

func (s *search) freshStart(ctx context.Context, on *rig, p *proof) ([]fault, error) {
	if p.Replay = confirmed; !on.lasting || on.resets() {
		return on.afresh(ctx, false)
	}
	// All that such a game offers is the snapshot, which lies after the prelude.
	p.Replay = unverified
	_, err := on.goTo(ctx, s.root)
	on.at = nil
	return s.root.faults, err
}

// photograph keeps the game as the replay left it.
func (s *search) photograph(ctx context.Context, on *rig, p *proof) {
	witness := *on.player
	witness.Trace = s.driver.Trace
	p.Evidence = witness.EvidenceNamed(ctx, p.Kind+"-"+p.Location, p.Kind != kindDeadEnd)
}

func (s *search) store(p *proof) (err error) {
	if p.campaign != nil {
		p.campaign.Comment = reporters.Clip(p.Title(), 300) + "\nThis campaign fails until that is mended."
		p.Repro, err = s.stage.Output.StoreRepro(filepath.Base(p.campaign.Path), p.campaign.Text())
	}
	return err
}
