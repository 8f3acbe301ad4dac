package agent

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/proof"
	"github.com/brewrun/brewrun/steps"
)

// turn is one agent's time with the game.
type turn struct {
	Args
	driver *runner.Player
	name   string
	role   *hcl.Lease
	// stop ends the agent's play early, and says why.
	stop       context.CancelCauseFunc
	transcript *transcript
	tools      *meter
	client     *client
	agentName  string

	route  proof.Route
	claims []*proof.Claim
	// played counts the agent's steps that reached the game.
	played atomic.Int64
}

func play(ctx context.Context, env *steps.Env, args Args, person Person) (Result, error) {
	driver := runner.DriverOf(env)
	role, err := args.chooseRole(driver)
	if err != nil {
		return Result{}, err
	}
	command, err := commandOf(args, driver.Game.Setup.Game.Campaign.Dir)
	if err != nil {
		return Result{}, err
	}
	concealCredentials(driver.Game.Stage.Mask, command.Env)
	if held, _ := driver.Turn(); held == nil {
		if failure := driver.Take(ctx, role); failure != nil {
			return Result{}, failure
		}
		defer driver.Release()
	}
	// A model may think for longer than the lease's ttl, so the budget bounds the turn instead.
	held, _ := driver.Turn()
	defer host.KeepAlive(held)()
	t := &turn{Args: args, driver: driver, role: role, name: cmp.Or(env.Label, args.Role, "agent")}
	if t.Budget = args.Budget.filled(); role.Max > 0 {
		t.Budget.Time = min(t.Budget.Time, role.Max.Std())
	}
	t.transcript = newTranscript(t.name, driver.Game.Stage.Mask, driver.Trace.Emit)
	t.client = newClient(t.transcript, args.Permissions, person)
	mishap := t.lend(ctx, env.Seat, command)
	findings, unkept := t.prove(ctx)
	if err := cmp.Or(t.judge(findings, mishap), unkept, t.keepTranscript(env.Recorder)); err != nil {
		return Result{}, err
	}
	result := Result{Agent: t.agentName, Summary: t.transcript.lastMessage(), Calls: t.tools.spent(), Refused: t.transcript.refusals(), Findings: []string{}}
	for _, finding := range findings {
		result.Findings = append(result.Findings, finding.Message)
	}
	if driver.Unproven = nil; len(findings) == 0 {
		driver.Unproven = engines.Errorf(engines.CodeAgentIdle, "the agent %q filed no finding, and no assert followed it, so nothing was proved", t.name).
			WithHint("Assert what the goal should have brought about, or ask in the goal for a verdict as a finding.")
	}
	return result, nil
}

func (t *turn) keepTranscript(recorder steps.Recorder) error {
	prompts, rest := t.transcript.close()
	_, err := recorder.Attach(steps.Attachment{Kind: reporters.EvidenceLog, Suffix: "-transcript.txt", Caption: "Transcript", Data: rest})
	if err == nil && len(prompts) > 0 {
		_, err = recorder.Attach(steps.Attachment{Kind: reporters.EvidenceLog, Suffix: "-prompt.txt", Caption: "Prompt", Data: prompts})
	}
	return err
}

// lend lets the agent play, and returns whatever kept its turn from ending in the ordinary way.
func (t *turn) lend(ctx context.Context, seat string, command engines.Command) error {
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.stop, t.client.stop = stop, stop
	t.route.Calls = t.driver.Game.Played()
	t.tools = &meter{budget: t.Budget.Calls, transcript: t.transcript, playing: playing, stop: stop}
	guest, end, err := host.Lend(t.driver, host.Loan{
		Identity: host.Identity{Name: t.name, Seat: seat}, Terms: t.role, Admit: t.tools.admit, Observe: t.observe, Findings: t.file,
	})
	if err != nil {
		return err
	}
	defer end()
	defer guest.Leave()
	menu, err := guest.Menu(playing)
	if err != nil {
		return err
	}
	t.tools.Toolbox, t.client.offered = guest, menu.Tools
	prompt := t.prompt(playing, guest)
	t.tools.open()
	t.played.Store(0)

	clock := time.AfterFunc(t.Budget.Time, func() {
		stop(engines.Errorf(engines.CodeAgentBudget, "the agent was still at work after its budget of %s", t.Budget.Time).
			WithHint("Narrow the goal, or raise the budget and the lease's max."))
	})
	defer clock.Stop()
	held, _ := t.driver.Turn()
	go func() {
		select {
		case <-held.Done():
			stop(held.Err())
		case <-playing.Done():
		}
	}()
	return t.run(playing, command, prompt)
}

func (t *turn) observe(call steps.Call, outcome runner.Outcome) {
	if t.route.Observe(call, outcome) {
		t.played.Add(1)
	}
	if outcome.Err != nil && outcome.Err.Code.Fatal() {
		t.stop(outcome.Err)
	}
}

func (t *turn) file(finding reporters.Finding, check *steps.Call) {
	t.claims = append(t.claims, t.route.File(finding, check))
}

// prove reports every finding. A bug ends the scenario, so no later step needs the game as the agent left it.
func (t *turn) prove(ctx context.Context) (findings []reporters.Finding, err error) {
	for _, claim := range append(t.claims, t.route.Unreported(t.driver.Game.Setup.Game.Name)...) {
		if err = cmp.Or(err, proof.Prover{Player: t.driver, Finished: true}.Report(ctx, claim)); claim.Fails {
			t.transcript.note(reporters.SaidReplay, claim.Replay+": "+claim.Message)
		}
		findings = append(findings, claim.Finding)
	}
	return findings, err
}

// judge puts what the game did wrong before what the agent did wrong.
func (t *turn) judge(findings []reporters.Finding, mishap error) error {
	if t.route.Fault != nil {
		return t.route.Fault.Failure
	}
	var bugs []string
	for _, finding := range findings {
		if finding.Fails {
			bugs = append(bugs, finding.Message)
		}
	}
	switch {
	case len(bugs) > 0:
		failure := engines.Errorf(CodeFindings, "the agent %q reported %s: %s", t.name, reporters.Count(len(bugs), "bug"), reporters.List(bugs))
		if mishap != nil {
			failure.Detail = "Its turn then went wrong: " + mishap.Error()
		}
		return failure
	case mishap != nil:
		return mishap
	case !t.tools.reached.Load():
		return engines.Errorf(engines.CodeAgentIdle, "the agent never reached brewrun's MCP server").
			WithHint("Check that it takes MCP servers over ACP, and that no proxy stands between it and 127.0.0.1.")
	case t.played.Load() == 0:
		return engines.Errorf(engines.CodeAgentIdle, "the agent ended its turn without playing or looking at the game").
			WithHint("Its transcript may say why. Check that its model can call tools.")
	}
	return nil
}
