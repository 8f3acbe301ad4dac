// Package explore plays a game with no script, and writes a failing campaign for each fault that it finds.
package explore

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

const stepName = "explore"

// The ways in which an exploration fails.
const (
	CodeFaultsFound engines.Code = "faults-found"
	CodeNotReached  engines.Code = "not-reached"
	CodeNoMoves     engines.Code = "nothing-to-explore"
)

// Args is what the step and the command take.
type Args struct {
	Budget Budget           `json:"budget,omitzero" doc:"How long to search: a time such as \"30s\" (the default), or \"500 steps\". The same seed and steps give the same result."`
	Seed   int64            `json:"seed,omitempty" doc:"Varies the order in which things are tried."`
	Values []string         `json:"values,omitempty" doc:"Texts to try in every text box and on every keypad, such as passwords."`
	Reach  *steps.Condition `json:"reach,omitempty" doc:"Look only for a fault-free way to make this condition true, and play it. The step fails if none is found."`
}

// Describe is its part of the step's summary.
func (a Args) Describe() string {
	if a.Reach != nil {
		return "to reach " + a.Reach.String()
	}
	return "for " + a.Budget.String()
}

// Lasts is the time that the search itself takes.
func (a Args) Lasts() time.Duration { return a.Budget.time() }

// Needs says that the explorer must be able to look and choose.
func (Args) Needs(game steps.Game) bool {
	_, observes := steps.Ability[engines.Observer](game, "observe")
	_, chooses := steps.Ability[engines.Chooser](game, "choose")
	return observes && chooses
}

// Result is what an exploration saw.
type Result struct {
	Steps     int                 `json:"steps" doc:"The moves that the search made."`
	States    int                 `json:"states" doc:"The distinct states that it met."`
	Locations int                 `json:"locations" doc:"The distinct locations that it stood in."`
	Complete  bool                `json:"complete" doc:"Whether it tried every move in every state that it could tell apart."`
	SearchMS  float64             `json:"search_ms" doc:"The time spent searching, without start-up and repros."`
	Findings  []reporters.Finding `json:"findings"`
	Unvisited []string            `json:"unvisited,omitempty" doc:"The places never seen. Withheld from a role without spoilers."`
	Route     []string            `json:"route,omitempty" doc:"With reach, the steps that led there."`
}

// Summary is one line for people.
func (r Result) Summary() string {
	extent := "the search was not complete"
	if r.Complete {
		extent = "the search was complete"
	}
	return reporters.Count(r.Steps, "step") + " met " + reporters.Count(r.States, "state") + " in " + reporters.Count(r.Locations, "location") + "; " + extent
}

// Step is the explore step.
var Step = steps.Define(steps.Spec{
	Name: stepName,
	Doc: "Play on from here with no script, looking for errors, broken links, broken invariants, crashes, hangs, dead ends and soft locks. " +
		"Each finding gets a short campaign that reproduces it, and a fault fails the step. The game is left where it was.",
	Class:   steps.Play,
	Needs:   steps.Has[engines.Chooser],
	Timeout: time.Hour,
	Drives:  true,
}, func(ctx context.Context, env *steps.Env, args Args) (Result, error) {
	driver := runner.DriverOf(env)
	if env.Session != driver.Game.Session() {
		return Result{}, engines.Errorf(engines.CodeUnsupported, "explore plays only the game's own seat")
	}
	if turn, _ := driver.Turn(); turn == nil {
		if failure := driver.Take(ctx, nil); failure != nil {
			return Result{}, failure
		}
		defer driver.Release()
	}
	e := newExplorer(driver, args)
	result, route, err := e.onBehalf(ctx)
	if err != nil {
		return result, err
	}
	for _, call := range route {
		result.Route = append(result.Route, call.Summary())
		if failure := driver.Do(ctx, call).Err; failure != nil {
			return result, failure
		}
	}
	if args.Reach != nil {
		if holds, failure := driver.Ask(ctx, args.Reach); failure != nil {
			return result, failure
		} else if !holds {
			return result, engines.Errorf(CodeNotReached, "a way to %s was found, but it did not work twice", args.Reach)
		}
	}
	return result, nil
})

const defaultBudget = 30 * time.Second

// Budget is a time or a number of steps.
type Budget struct {
	Time  time.Duration
	Steps int
}

func (b Budget) time() time.Duration {
	if b == (Budget{}) {
		return defaultBudget
	}
	return b.Time
}

func (b Budget) String() string {
	if b.Steps > 0 {
		return reporters.Count(b.Steps, "step")
	}
	return b.time().String()
}

// MarshalText implements encoding.TextMarshaler.
func (b Budget) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Budget) UnmarshalText(text []byte) error {
	number, _, _ := strings.Cut(string(text), "step")
	count, err := strconv.Atoi(strings.TrimSpace(number))
	if unit := string(text[len(number):]); err == nil && count > 0 && (unit == "" || unit == "step" || unit == "steps") {
		*b = Budget{Steps: count}
		return nil
	}
	if limit, err := time.ParseDuration(string(text)); err == nil && limit > 0 {
		*b = Budget{Time: limit}
		return nil
	}
	return engines.Errorf(engines.CodeBadArguments, `%q is neither a time such as "30s" nor a count such as "500 steps"`, text)
}
