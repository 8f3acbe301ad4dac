package soak_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/explore"
)

const out = "brewrun-out"

// script is a scenario, and how many steps it has.
type script struct {
	name  string
	game  game
	steps int
}

func (r *round) writeCampaign() (scripts []script) {
	text := r.declarations()
	for range 2 + r.random.IntN(2) {
		for _, g := range r.games {
			moves := append(slices.Repeat(g.lap, 1+r.random.IntN(8)), g.finale...)
			one := script{fmt.Sprint("s", len(scripts)), g, len(moves)}
			text += fmt.Sprintf("scenario %q {\ngame = %q\n", one.name, g.called(r.hasty()))
			if !g.inBrowser {
				text += fmt.Sprintf("inputs = { mark = %q }\n", one.name)
			}
			for _, m := range moves {
				text += m.block()
			}
			text, scripts = text+"}\n", append(scripts, one)
		}
	}
	r.Write("campaign.hcl", text)
	return scripts
}

// runAmbushed deals the fault a moment after brewrun has come far enough.
func (r *round) runAmbushed(farEnough func(brewrun int) bool, moment time.Duration, arguments ...string) (code int) {
	run := r.start(r.Command(arguments...))
	eventually(r.patience, func() bool { return run.ended() || farEnough(run.Process.Pid) })
	r.blow = r.ambush(run.Process.Pid, moment, run.ended)
	return r.finish(run)
}

func (r *round) recorded(events int) func(int) bool {
	return func(int) bool {
		lines, _ := os.ReadFile(r.Path(out + "/" + reporters.EventsFile))
		return bytes.Count(lines, []byte("\n")) >= events
	}
}

func isPlaying(brewrun int) bool {
	return slices.ContainsFunc(descendants(brewrun), func(one descendant) bool { return one.role() == aGame || one.role() == aRenderer })
}

func (r *round) playCampaign() {
	scripts, steps := r.writeCampaign(), 0
	for _, one := range scripts {
		steps += one.steps
	}
	code := r.runAmbushed(r.recorded(1+r.random.IntN(steps*3/4)), r.moment()/10, "campaign.hcl", "--workers", pick(r.random, "1", "2"), "--retries", pick(r.random, "0", "1"))
	if report := r.checkReport(out, code); report != nil {
		r.judge(report, scripts)
	}
	r.checkRemains()
}

// timeline is when the attempts at a scenario began, and when each of their steps ended. The start is step 0.
type timeline map[int][]time.Time

func (r *round) timelines() map[string]timeline {
	all := map[string]timeline{}
	for _, event := range r.events(out) {
		if all[event.Scenario] == nil {
			all[event.Scenario] = timeline{}
		}
		if event.Type == reporters.AttemptStarted || event.Type == reporters.StepFinished {
			all[event.Scenario][event.Attempt] = append(all[event.Scenario][event.Attempt], event.Time)
		}
	}
	return all
}

// dooms reports whether the blow hit a scenario's game before the scenario came to its last step.
func (r *round) dooms(one script, attempts timeline) bool {
	if r.blow == nil || r.fault.victim == aBrewrun {
		return false
	}
	for _, times := range attempts {
		hit := r.blow.scenario == one.name && times[0].Before(r.blow.aimed)
		if r.fault.victim != aGame {
			// A browser that a scenario has not started on yet may be replaced unnoticed.
			hit = one.game.inBrowser && len(times) > 1 && times[1].Before(r.blow.aimed)
		}
		if hit && times[min(one.steps, len(times)-1)].After(r.blow.landed) {
			return true
		}
	}
	return false
}

// spares reports whether nothing that happened could excuse a scenario's failure.
func (r *round) spares(one script, attempts timeline) bool {
	switch {
	case r.hasty():
		return false
	case r.blow == nil:
		return true
	case r.fault.victim == aGame:
		return r.blow.scenario != one.name
	}
	return r.fault.victim != aBrewrun && (!one.game.inBrowser || len(attempts[1]) > 0 && attempts[1][0].After(r.blow.landed.Add(time.Second)))
}

func passes(status reporters.Status) bool {
	return status == reporters.Passed || status == reporters.Flaky
}

func (r *round) judge(report *reporters.Report, scripts []script) {
	if len(report.Scenarios) != len(scripts) {
		r.flaw(noReport, "it has %d of the %d scenarios", len(report.Scenarios), len(scripts))
		return
	}
	timelines := r.timelines()
	for i, one := range scripts {
		told := report.Scenarios[i]
		attempts := timelines[told.ID]
		buggy, doomed := r.bug != "" && one.game.name == r.games[0].name, r.dooms(one, attempts)
		switch r.mustFail = r.mustFail || buggy || doomed; {
		case passes(told.Status) && (buggy || doomed || told.StepCount < one.steps):
			r.flaw(falsePass, "%s %s", one.name, told.Status)
		case told.Status != reporters.Passed && !buggy && r.spares(one, attempts):
			r.flaw(falseFailure, "%s %s: %+v", one.name, told.Status, told.Error)
		case !passes(told.Status) && report.Status == reporters.Passed:
			r.flaw(falsePass, "the run passed, and %s %s", one.name, told.Status)
		}
	}
}

func (r *round) explore() {
	r.Write("campaign.hcl", r.declarations())
	code := r.runAmbushed(isPlaying, 6*r.moment(), "explore", "campaign.hcl", "--budget", "3s", "--seed", fmt.Sprint(r.seed%1000), "--workers", pick(r.random, "1", "2"))
	if report := r.checkReport(out, code); report != nil {
		told := report.Scenarios[0]
		r.mustFail = r.hitGame() && searchedAfter(told, r.blow.landed)
		switch passed := report.Status == reporters.Passed; {
		case passed && r.mustFail:
			r.flaw(falsePass, "the exploration passed")
		case !passed && r.blow == nil:
			r.excuseIfHasty(fmt.Sprintf("%+v", told.Error))
		}
	}
	r.checkRemains()
}

// searchedAfter reports whether a search still had moves to make at a moment. One that never began had them all.
func searchedAfter(told reporters.ScenarioReport, moment time.Time) bool {
	var result explore.Result
	if len(told.Steps) == 0 || json.Unmarshal(told.Steps[0].Result, &result) != nil || result.Steps == 0 {
		return true
	}
	// It began after the game's start, and so ended later than this.
	return told.Started.Add(time.Duration(result.SearchMS) * time.Millisecond).After(moment)
}
