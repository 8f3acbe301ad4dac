package explore

import (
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

// draft writes the moves as a campaign that excuses every fault on the way but the one that it is about.
func (s *search) draft(on *rig, p *proof, moves []move, faults []fault, about fault) error {
	calls, err := s.calls(moves)
	calls = slices.Concat(s.prelude, calls)
	p.Detail = strings.TrimSpace("The way there: " + summarise(calls) + "\n" + p.Detail)
	if on.lasting && !on.hasResetSteps() && on.can("restart") {
		calls = slices.Insert(calls, 0, s.stage.Steps.Find("restart").NewCall())
	}
	if len(calls) == 0 {
		calls = []steps.Call{s.stage.Steps.Find("observe").NewCall()}
	}
	rules := s.driver.Rules
	for _, other := range faults {
		pattern := "^" + regexp.QuoteMeta(strings.ToValidUTF8(other.message, "\uFFFD")) + "$"
		known := slices.ContainsFunc(rules.IgnoreErrors, func(known *regexp.Regexp) bool { return known.String() == pattern })
		if other.excusable && !known && !other.sameCause(about) {
			rules = rules.With(hcl.Rules{IgnoreErrors: []*regexp.Regexp{regexp.MustCompile(pattern)}})
		}
	}
	name := strings.TrimSpace(p.Kind + " " + p.Location)
	folder, _ := filepath.Abs(s.stage.Output.Dir())
	p.campaign = &hcl.Draft{Path: filepath.Join(folder, "repro", reporters.Slug(name)+".hcl"), Setup: s.setup, Name: "no " + name, Rules: rules, Calls: calls}
	if p.Location != "" {
		p.campaign.Name = "no " + p.Kind + " at " + p.Location
	}
	return err
}

// replay plays the campaign's own text from a fresh start, less its last so many steps, and returns what failed it.
func (s *search) replay(ctx context.Context, on *rig, p *proof, less int) (*fault, error) {
	campaign, diags := p.campaign.Load()
	if len(diags) > 0 {
		return nil, engines.Errorf(engines.CodeBadArguments, "the steps before explore cannot be written as a repro: %s", diags[0].Detail)
	}
	scenario := campaign.Scenarios[0]
	faults, err := s.freshStart(ctx, on, p)
	if err != nil {
		return nil, err
	}
	for _, early := range faults {
		if !early.excusable || !slices.ContainsFunc(scenario.IgnoreErrors, func(pattern *regexp.Regexp) bool { return pattern.MatchString(early.message) }) {
			return &early, nil
		}
	}
	player, scope := *on.player, scenario.NewScope()
	player.Rules, player.Patience = scenario.Rules, runner.DefaultPatience
	blocks := scenario.Steps[:len(scenario.Steps)-less]
	if p.Replay == unverified {
		blocks = blocks[len(s.prelude):]
	}
	for _, block := range blocks {
		call, err := block.(*hcl.Step).Call(scope)
		if err != nil {
			return nil, err
		}
		outcome := player.Do(ctx, call)
		if faults, err = judge(outcome); err != nil {
			return nil, err
		}
		if outcome.Err != nil {
			// A step that was refused has no kind, and so is the same as no finding.
			faults = append(faults, fault{})
			gravest := &faults[max(0, slices.IndexFunc(faults, fault.kills))]
			gravest.placeAt(p.Location)
			return gravest, nil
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
