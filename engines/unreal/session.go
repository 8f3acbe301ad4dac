package unreal

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/journal"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// Session is one editor.
type Session struct {
	config    *Config
	client    *endpoint.Client
	contracts map[string]*endpoint.Contract

	journal journal.Journal
	readLog func(context.Context) error
	// logRead and modeRead are when this step last read the log and the play mode, and acted when the last action ended.
	logRead, modeRead, acted time.Time
	// looks counts the readings since the last action or step.
	looks int

	// playing means that the game has been seen playing, and nobody has asked it to stop.
	playing bool
	// paused means that a call has paused it.
	paused  bool
	pawn    string
	classOf map[watchKey]string
	// declared holds the game's own properties, by class.
	declared map[string][]string
}

type watchKey struct{ target, component string }

// Close implements engines.Session. An attached editor is left as it is.
func (s *Session) Close(context.Context) error {
	s.client.Close()
	return nil
}

// Describe implements engines.Describer.
func (s *Session) Describe() map[string]string {
	dialect := "Direct"
	if s.client.Gateway {
		dialect = "Gateway"
	}
	return map[string]string{"plugin": s.client.Server, "dialect": dialect}
}

// Ping implements engines.Pinger. Unlike MCP's own requests, an action needs the game thread.
func (s *Session) Ping(ctx context.Context) error {
	action := "inspect.get_world_settings"
	if s.client.Gateway {
		action = actionReport
	}
	if err := s.client.Probe(ctx, action); !engines.HasCode(err, engines.CodeRateLimited) {
		return err
	}
	return nil
}

// Settle implements engines.Settler. Faults, which follows, needs the game thread.
func (s *Session) Settle(ctx context.Context) error {
	return engines.Sleep(ctx, time.Until(s.acted.Add(engines.SettleTime)))
}

func (s *Session) act(ctx context.Context, action string, args endpoint.Args) (endpoint.Reply, error) {
	defer s.noteAction()
	return s.client.Act(ctx, action, args)
}

func (s *Session) noteAction() { s.acted, s.looks = time.Now(), 0 }

const undoPatience = 5 * time.Second

// undo takes back a step's own change to the editor, even if the step has run out of time.
func (s *Session) undo(ctx context.Context, action string, args endpoint.Args) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
	defer cancel()
	_, err := s.act(ctx, action, args)
	return err
}

const (
	eagerLooks = 6
	pollPause  = 400 * time.Millisecond
)

// slowPolling keeps a condition that waits from spending the minute's calls in a few seconds.
func (s *Session) slowPolling(ctx context.Context) error {
	if s.looks++; s.looks <= eagerLooks || !s.client.Gateway {
		return nil
	}
	return engines.Sleep(ctx, pollPause*120/time.Duration(s.config.CallsPerMinute))
}

// Call implements engines.Caller.
func (s *Session) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	if !isAction(name) {
		return nil, engines.Errorf(engines.CodeBadArguments, "%q is not an action", name).WithHint("Write TOOL.ACTION, such as control_editor.console_command.")
	}
	// Either would run some other action than the one that a lease allowed.
	if args["action"] != nil || args["subAction"] != nil {
		return nil, engines.Errorf(engines.CodeBadArguments, "the action belongs in name, not in args")
	}
	var grant map[string]any
	if s.client.Gateway && slices.Contains(s.config.Consent, name) {
		contract, err := s.client.Describe(ctx, name)
		if err != nil {
			return nil, err
		}
		if contract != nil {
			grant = contract.ConsentGrant
		}
	}
	switch strings.TrimPrefix(strings.ToLower(name), "control_editor.") {
	case "play", "stop", "stop_pie", "open_level": // on a Gateway, stopping is also a variant of play
		s.playing = false
	case "pause", "step_frame", "single_frame_step":
		s.paused = true
	case "resume":
		s.paused = false
	}
	defer s.noteAction()
	reply, err := s.client.ActWithConsent(ctx, name, args, grant)
	switch {
	case err != nil:
		return nil, err
	case name == actionWalk && reply.Data["verdict"] != "pass":
		return nil, engines.Errorf(engines.CodeNotArrived, "%s gave the verdict %v: %v", name, reply.Data["verdict"], reply.Data["ended"])
	case name == actionTests && reply.Data["allPassed"] == false:
		return nil, engines.Errorf(engines.CodeRejected, "%s: not every test passed", name).WithHint("The tests step reports each one.")
	}
	return reply.Data, nil
}
