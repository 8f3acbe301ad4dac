package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// explorer is one exploration: a search, and then the proof of what it found.
type explorer struct {
	Args
	// driver lends its trace, rules and role. It makes no move of the search.
	driver *runner.Player
	stage  *runner.Stage
	setup  *hcl.Setup
	role   *hcl.Lease
	// prelude leads from a fresh game to where the search begins.
	prelude []steps.Call
	atlas   engines.Atlas
	links   map[string][]string
	words   map[string][]string
	rigs    []*rig
	meter   meter
	// deadly holds the faults of moves that killed a game, so that no other worker waits for the same.
	deadly sync.Map
}

func newExplorer(driver *runner.Player, args Args) *explorer {
	game := driver.Game
	e := &explorer{Args: args, driver: driver, stage: game.Stage, setup: game.Setup, prelude: game.Played().Calls()}
	e.meter.trace = driver.Trace
	_, e.role = driver.Turn()
	if mapper, ok := e.setup.Config.(engines.Mapper); ok {
		e.atlas, _ = mapper.Atlas() // a story that cannot be read fails when it starts
	}
	e.words, e.links = wordsByPlace(e.atlas), map[string][]string{}
	for _, place := range e.atlas.Places {
		e.links[place.Name] = place.Links
	}
	return e
}

func (e *explorer) hire(count int) {
	for range min(max(count, 1), walksPerRound) {
		e.rigs = append(e.rigs, &rig{explorer: e})
	}
}

// onBehalf explores from where the driver stands, and leaves its game there.
func (e *explorer) onBehalf(ctx context.Context) (result Result, route []steps.Call, err error) {
	if e.setup.Identity() != "" || e.setup.Game.Instances > 0 {
		return e.onDriversGame(ctx)
	}
	// Copies do the playing. This keeps the lease from lapsing meanwhile.
	turn, _ := e.driver.Turn()
	end, err := turn.Begin(ctx)
	if err != nil {
		return result, nil, err
	}
	defer end()
	e.hire(e.stage.Workers)
	return e.run(ctx, &node{})
}

func (e *explorer) onDriversGame(ctx context.Context) (Result, []steps.Call, error) {
	root, player := &node{}, *e.driver
	player.Trace, player.Patience, player.Unrecorded = nil, 0, true
	borrowed := &rig{explorer: e, player: &player, lasting: true, at: root}
	e.rigs = []*rig{borrowed}
	result, route, err := e.run(ctx, root)
	switch {
	case ctx.Err() != nil || player.Game.Broken() != nil:
	case borrowed.canReturn(root):
		if _, back := borrowed.goTo(ctx, root); err == nil {
			err = back
		}
	default:
		route = nil // its one walk has been played
	}
	return result, route, err
}

func (e *explorer) run(ctx context.Context, root *node) (result Result, route []steps.Call, err error) {
	defer func() {
		closed := e.share(context.WithoutCancel(ctx), e.rigs, len(e.rigs), func(ctx context.Context, _ *rig, i int) error { return e.rigs[i].close(ctx) })
		if err == nil {
			err = closed
		}
	}()
	s := e.newSearch(e.rigs, root, e.Budget, e.Reach)
	err = s.run(ctx)
	if err != nil && len(s.causes) == 0 {
		return s.result(), nil, err
	}
	result = s.result()
	if e.Reach != nil {
		if s.reached == nil {
			return result, nil, s.notReached()
		}
		route, err = e.calls(s.reached.movesFrom(root))
		return result, route, err
	}
	findings, proofErr := s.findings(ctx)
	result.Findings = findings
	for _, finding := range findings {
		e.driver.Trace.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: &finding})
	}
	if unvisited := s.reportCoverage(); e.role == nil || e.role.Spoilers {
		result.Unvisited = unvisited
	}
	if ctx.Err() != nil {
		return result, nil, ctx.Err()
	}
	for _, failure := range []error{faultsFound(result), err, proofErr, s.goalProblem(), s.idle()} {
		if failure != nil {
			return result, nil, failure
		}
	}
	return result, nil, nil
}

func faultsFound(result Result) error {
	var lines []string
	for _, finding := range result.Findings {
		if finding.Fails {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s (%s)", finding.Title(), finding.Repro), " ()"))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	failure := engines.Errorf(CodeFaultsFound, "the explorer found %s", reporters.Count(len(lines), "fault"))
	failure.Detail = strings.Join(append(lines, result.Summary()), "\n")
	return failure
}

// share hands numbered jobs to the rigs, each taking the next as it comes free.
func (e *explorer) share(ctx context.Context, rigs []*rig, count int, work func(ctx context.Context, on *rig, i int) error) error {
	jobs := make(chan int, count)
	for i := range count {
		jobs <- i
	}
	close(jobs)
	var group errgroup.Group
	for _, on := range rigs[:min(len(rigs), count)] {
		group.Go(func() error {
			for i := range jobs {
				if err := work(ctx, on, i); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (e *explorer) call(step string, given map[string]any) (steps.Call, error) {
	return e.stage.Steps.Call(step, given, steps.Decoder{})
}

func (e *explorer) calls(moves []move) ([]steps.Call, error) {
	calls, errs := make([]steps.Call, len(moves)), make([]error, len(moves))
	for i, one := range moves {
		calls[i], errs[i] = e.call(one.step, one.given)
	}
	return calls, errors.Join(errs...)
}

// notes lists what the games noted on the way, such as blocked hosts.
func (e *explorer) notes() (notes []reporters.Note) {
	for _, on := range e.rigs {
		notes = append(notes, on.notes...)
	}
	slices.SortFunc(notes, func(a, b reporters.Note) int { return strings.Compare(a.Message, b.Message) })
	return slices.CompactFunc(notes, func(a, b reporters.Note) bool { return a.Message == b.Message })
}
