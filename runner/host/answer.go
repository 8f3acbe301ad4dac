package host

import (
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/runner/host/prose"
	"github.com/brewrun/brewrun/runner/proof"
	"github.com/brewrun/brewrun/steps"
)

func (c *call) stepFailed(failure *engines.Error) Reply {
	failure = engines.AsError(failure, failure.Code)
	switch {
	case failure.Code.Fatal() && !c.host.lent:
		failure.Hint = strings.TrimSpace(failure.Hint + " This is in the report. games_start starts the game again.")
	case failure.Code == engines.CodeInvariant && !c.seesState():
		failure.Message, failure.Detail = "one of the campaign's invariants is broken; the report has its values", ""
	}
	if !proof.IsFault(failure) && failure.Code != engines.CodeTimeout {
		failure.Hint, _, _ = strings.Cut(failure.Hint, runner.BlockedHint) // it does not explain a slip
	}
	if c.Seat != "" {
		hideFromSeat(failure)
	}
	return Failed(failure)
}

// seesState reports whether the agent could have dumped the whole state anyway.
func (c *call) seesState() bool { return c.Seat == "" && c.host.mayPlay(c.role, "dump") }

// describe writes an outcome for a model. before is the view that the agent had.
func (c *call) describe(step steps.Call, outcome runner.Outcome, before *engines.View) Reply {
	told := outcome.Step
	if !c.seesState() {
		told.Changes, told.MoreChanges = nil, 0
	}
	if c.Seat != "" || !c.host.mayPlay(c.role, "logs") {
		told.Logs = nil
	}
	if c.Seat != "" {
		// The output folder has every seat's steps.
		told.Notes, told.Evidence = nil, nil
	}
	told.Evidence = slices.Clone(told.Evidence)
	for i, file := range told.Evidence {
		told.Evidence[i].Path = c.host.inOutput(file.Path)
	}
	reply := Reply{Result: outcome.Result}
	if outcome.Err != nil {
		reply = c.stepFailed(outcome.Err)
		if found, ok := outcome.Result.(explore.Result); ok && found.Steps > 0 {
			reply.Result = found
			reply.Text = prose.Exploration(found, c.host.stage.Output.Dir()) + "\n" + explain(&reporters.Error{Code: reply.Error.Code, Message: reply.Error.Message, Hint: reply.Error.Hint})
		}
	} else if found, ok := outcome.Result.(explore.Result); ok {
		reply.Text = prose.Exploration(found, c.host.stage.Output.Dir())
	} else {
		reply.Text = prose.Result(step, told, outcome.Result, before)
	}
	reply.Text += "\n" + prose.Aftermath(told)
	for _, shown := range prose.Pictures(outcome.Attachments) {
		if data, mime, err := prose.Fit(shown); err == nil {
			reply.Images = append(reply.Images, Image{MIME: mime, Data: data})
		} else {
			c.note("The image cannot be shown: %v.", err)
		}
	}
	return reply
}

// A game's own faults may quote anything that it knows.
var gamesOwnWords = []engines.Code{engines.CodeGameError, engines.CodeProtocol, engines.CodeViolation}

// hideFromSeat leaves only what the seat's own view could have told it.
func hideFromSeat(failure *engines.Error) {
	failure.Detail = "" // logs are not a seat's
	if slices.Contains(gamesOwnWords, failure.Code) {
		failure.Message = "the game has a fault; the report says which"
	}
}
