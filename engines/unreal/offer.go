package unreal

import (
	"context"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// The plugin's actions that not every Gateway has, or has in full.
const (
	actionReport     = "inspect.pie_report"
	actionClass      = "inspect.inspect_class"
	actionLog        = "system_control.read_log"
	actionTests      = "system_control.run_tests"
	actionWalk       = "control_editor.playtest"
	actionInput      = "control_editor.simulate_input"
	actionScreenshot = "control_editor.screenshot"
	actionStep       = "control_editor.step_frame"
)

// needs gives the action behind a step, and the parameter that marks a build new enough for it.
var needs = map[string]struct {
	action, parameter string
	// notDirect says why the Direct dialect cannot do the step.
	notDirect string
}{
	"observe": {actionReport, "", "it cannot see the running game's level, player or UI"},
	"choose":  {actionInput, "widget", "it cannot list or press widgets"},
	"navTo":   {actionWalk, "", "it can only teleport, which proves nothing about a path"},
	"orbit":   {actionScreenshot, "location", "it cannot place a camera"},
	"advance": {actionStep, "steps", "it has no control of the game's clock"},
	"tests":   {actionTests, "maxTests", "it starts tests but gives no results"},
	"capture": {actionScreenshot, "mode", ""},
	"press":   {actionInput, "", ""},
}

type survey struct {
	contracts map[string]*endpoint.Contract
	at        time.Time
}

// surveyLife spares each scenario a survey of its own, and is too short for an editor to come back with another build.
const surveyLife = 30 * time.Second

// survey asks a Gateway for its contracts, since its catalogue changes from build to build.
func (s *Session) survey(ctx context.Context) (err error) {
	if !s.client.Gateway {
		return nil
	}
	if last, ok := s.config.engine.surveys.Load(s.client.URL); ok && time.Since(last.(survey).at) < surveyLife {
		s.contracts = last.(survey).contracts
		return nil
	}
	s.contracts = map[string]*endpoint.Contract{}
	for _, action := range []string{actionReport, actionClass, actionLog, actionTests, actionWalk, actionInput, actionScreenshot, actionStep} {
		if s.contracts[action], err = s.client.Describe(ctx, action); err != nil {
			return err
		}
	}
	if !s.offers(actionReport, "") {
		return engines.Errorf(engines.CodeUnsupported, "this build of the plugin has no %s, so it cannot read a running game", actionReport).WithHint(updateHint)
	}
	s.config.engine.surveys.Store(s.client.URL, survey{s.contracts, time.Now()})
	return nil
}

const updateHint = "Update the plugin to a recent Gateway build, with its tools switched on."

func (s *Session) offers(action, parameter string) bool {
	contract := s.contracts[action]
	return contract != nil && (parameter == "" || contract.InputSchema.Properties[parameter] != nil)
}

// withExtras adds those of the extra parameters that this build declares: it refuses any other.
func (s *Session) withExtras(action string, args, extras endpoint.Args) endpoint.Args {
	for name, value := range extras {
		if s.offers(action, name) {
			args[name] = value
		}
	}
	return args
}

// Refuses implements engines.Restricted.
func (s *Session) Refuses(step string) error {
	need, limited := needs[step]
	switch {
	case s == nil || !limited || s.offers(need.action, need.parameter) || !s.client.Gateway && need.notDirect == "":
		return nil
	case !s.client.Gateway:
		return engines.Errorf(engines.CodeUnsupported, "a Direct (0.5) build of the plugin cannot do %s: %s", step, need.notDirect).WithHint(updateHint)
	}
	lacking := strings.TrimSuffix(need.action+" with "+need.parameter, " with ")
	return engines.Errorf(engines.CodeUnsupported, "this build of the plugin cannot do %s: it has no %s", step, lacking).WithHint(updateHint)
}
