package proof

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

const (
	confirmed   = "confirmed"
	unconfirmed = "unconfirmed"
	unverified  = "unverified"
)

// Prover proves the claims that were made on a player's game.
type Prover struct {
	*runner.Player
	// Finished means that nobody needs the game as it stands, so one that exists only once may be reset.
	Finished bool
}

// Report puts a claim in the report, a bug with its repro and what became of replaying that.
func (p Prover) Report(ctx context.Context, filed *Claim) (err error) {
	if filed.Fails {
		err = p.writeRepro(ctx, filed)
	}
	p.Trace.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: &filed.Finding})
	return err
}

func (p Prover) writeRepro(ctx context.Context, filed *Claim) (err error) {
	stage := p.Game.Stage
	calls := filed.way.Calls()
	if filed.last != nil {
		calls = append(calls, *filed.last)
	}
	calls = withoutIdleReads(calls)
	comment := "This campaign fails until that is mended."
	if filed.Failure == nil {
		comment = "This campaign goes to where that was reported. Add an assert that shows it."
		calls = append(calls, stage.Steps.Find("observe").NewCall())
	}
	folder, _ := filepath.Abs(stage.Output.Dir())
	title := reporters.OneLine(reporters.Clip(stage.Mask.Text(filed.Message), 300))
	draft := hcl.Draft{
		Path: filepath.Join(folder, "repro", reporters.Slug(title)+".hcl"), Comment: title + "\n" + comment,
		Setup: p.Game.Setup, Name: "repro: " + title, Rules: p.Rules, Calls: calls,
	}
	var why string
	filed.Replay, why = p.replay(ctx, draft, filed.Failure)
	filed.Detail = strings.TrimSpace(filed.Detail + "\n" + why)
	filed.Repro, err = stage.Output.StoreRepro(filepath.Base(draft.Path), draft.Text())
	return err
}

// withoutIdleReads keeps a name, and a step that only looks, where a later step reads its result.
func withoutIdleReads(calls []steps.Call) (kept []steps.Call) {
	var read string
	named := map[string]bool{}
	for i, call := range slices.Backward(calls) {
		if named[call.Label] || !strings.Contains(read, call.Label) {
			call.Label = ""
		}
		if named[call.Label] = true; call.Label != "" || call.Def.Class != steps.Read || i == len(calls)-1 {
			kept = append(kept, call)
			for _, condition := range call.Conditions() {
				read += condition.String() + "\n"
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// replay plays the repro's own text from a fresh start. Only the same failure, at its last step, confirms it.
func (p Prover) replay(ctx context.Context, draft hcl.Draft, wanted *engines.Error) (verdict, why string) {
	campaign, diags := draft.Load()
	if len(diags) > 0 {
		return unconfirmed, "Its steps do not stand as a campaign: " + diags[0].Detail
	}
	scenario, game := campaign.Scenarios[0], p.Game
	script, _ := scenario.Script()
	var failure *runner.Failure
	switch setup := game.Setup; {
	case !setup.ExistsOnce():
		fresh := game.Stage.NewGame(scenario.Setup)
		_, failure = fresh.NewPlayer("replay", nil).PlayScenario(ctx, scenario, false)
		_ = fresh.Close(ctx, false)
	case !p.Finished:
		return unverified, "It was not replayed: the game exists only once, and was still being played."
	case setup.Game.Reset == nil || game.Broken() != nil:
		return unverified, "It was not replayed: the game exists only once, and cannot be reset."
	default:
		player := game.NewPlayer("replay", nil)
		held, _ := p.Turn()
		player.Hold(held, nil)
		player.Rules = scenario.Rules
		if failure = player.Reset(ctx); failure == nil {
			failure = player.Play(ctx, script, player.Scope)
		}
	}
	played := slices.Collect(hcl.AllSteps(script))
	switch last := played[len(played)-1]; {
	case failure == nil && wanted == nil:
		return unconfirmed, "A replay reached the place with no fault, and the finding gave no `expected` condition to test there."
	case failure == nil:
		return unconfirmed, "A replay from a fresh start did not show it."
	case failure.Code.Inconclusive():
		return unverified, "The replay could not be finished: " + failure.Message
	case wanted == nil || failure.Code != wanted.Code || failure.Source.Line != last.Source.Line:
		return unconfirmed, "A replay failed in another way: " + failure.Message
	}
	return confirmed, "A replay from a fresh start failed too: " + failure.Message
}
