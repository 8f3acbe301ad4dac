package runner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

type findingArgs struct {
	Title    string           `json:"title" doc:"One line saying what is wrong, or the verdict."`
	Detail   string           `json:"detail,omitempty" doc:"What was expected and what happened."`
	Severity string           `json:"severity,omitempty" enum:"info,minor,major,critical" doc:"The default is major. All but info fail the run."`
	Evidence []string         `json:"evidence,omitempty" doc:"Names or paths of earlier captures and dumps. The default is a capture and the view, taken now."`
	Expected *steps.Condition `json:"expected,omitempty" doc:"A condition that is false now, and would be true in a sound game. If it is false, even an info finding fails the run."`
}

func (a findingArgs) Describe() string { return steps.Quote(a.Title) }

func (a findingArgs) Check() error {
	if strings.TrimSpace(a.Title) == "" {
		return engines.Invalid("title", "The title cannot be empty.")
	}
	return nil
}

// Filed is the result of finding.
type Filed struct {
	Fails    bool     `json:"fails" doc:"Whether it fails the run."`
	Evidence []string `json:"evidence" doc:"The files that it cites, within the output folder."`
}

func (f Filed) String() string {
	return fmt.Sprintf("Filed, with %s of evidence.", reporters.Count(len(f.Evidence), "file"))
}

// FindingStep records a bug or a verdict.
var FindingStep = steps.Define(steps.Spec{
	Name:  "finding",
	Doc:   "Put a bug or a verdict in the report, tied to its evidence.",
	Class: steps.Read,
}, func(ctx context.Context, env *steps.Env, args findingArgs) (Filed, error) {
	player := DriverOf(env)
	check, unmet, err := args.check(ctx, env)
	if err != nil {
		return Filed{}, err
	}
	// A verdict that all is well cannot stand beside an expectation that the game fails.
	if check != nil && args.Severity == "info" {
		args.Severity = ""
	}
	names := args.Evidence
	if len(names) == 0 {
		names = witness(ctx, env)
	}
	finding := &reporters.Finding{
		Kind: "finding", Game: player.Game.Setup.Game.Name, Location: player.Game.location,
		Message: args.Title, Detail: strings.TrimSpace(args.Detail + "\n" + unmet), Severity: cmp.Or(args.Severity, "major"), Fails: args.Severity != "info",
	}
	filed := Filed{Fails: finding.Fails, Evidence: []string{}}
	for _, name := range names {
		cited, err := player.Trace.cite(name, env.Seat)
		if err != nil {
			return filed, err
		}
		for _, file := range cited {
			finding.Evidence, filed.Evidence = append(finding.Evidence, file), append(filed.Evidence, file.Path)
		}
	}
	if player.Findings != nil {
		player.Findings(*finding, check)
	} else {
		player.Trace.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: finding})
	}
	return filed, nil
})

// check turns what was expected into an assert, once it has seen that the game does fall short of it.
func (a findingArgs) check(ctx context.Context, env *steps.Env) (assert *steps.Call, unmet string, err error) {
	if a.Expected == nil {
		return nil, "", nil
	}
	verdict, err := env.Holds(ctx, a.Expected)
	switch {
	case err != nil || verdict.Holds && a.Severity == "info":
		return nil, "", err
	case verdict.Holds:
		return nil, "", engines.Errorf(engines.CodeBadArguments, "expected is true now, so it shows no bug: %s", verdict.Explain())
	case !a.Expected.Live() && !a.Expected.Uses(condition.Result):
		return nil, "", engines.Errorf(engines.CodeBadArguments, "expected reads nothing of the game, so no fix could make it true")
	}
	given := map[string]any{"that": a.Expected.String()}
	if env.Seat != "" {
		given["seat"] = env.Seat
	}
	call, err := DriverOf(env).Game.Stage.Steps.Call("assert", given, steps.Decoder{})
	return &call, "Expected, and false: " + verdict.Explain(), err
}

// witness keeps what can be had of the player's view, and returns the paths.
func witness(ctx context.Context, env *steps.Env) (paths []string) {
	keep := func(kind, suffix string, data []byte, err error) {
		if err != nil {
			return
		}
		if kept, err := env.Recorder.Attach(steps.Attachment{Kind: kind, Suffix: suffix, Data: data}); err == nil && kept != "" {
			paths = append(paths, kept)
		}
	}
	if capturer, ok := steps.Ability[engines.Capturer](env.Game, "capture"); ok {
		data, err := capturer.Capture(ctx)
		keep(steps.AttachShot, ".png", data, err)
	}
	data, err := indented(env.View(ctx))
	keep(reporters.EvidenceView, "-view.json", data, err)
	return paths
}
