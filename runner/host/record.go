package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/atomicfile"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// recordingMark starts every recording, and no other file is ever replaced.
const recordingMark = "Recorded by brewrun. Remove this line to keep a new recording from replacing the file."

type recordArgs struct {
	Path engines.Path `json:"path" doc:"The .hcl file to write, such as \"recordings/chest.hcl\"."`
	Name string       `json:"name,omitempty" doc:"The scenario's name."`
}

var recordTool = define(ownTool{
	name:   "campaign_record",
	doc:    "Save the successful actions, asserts and captures since the game started as a campaign, after replaying it from a fresh start.",
	onGame: true, offered: unlessSeated,
}, func(c *call, args recordArgs) (work, *engines.Error) {
	return work{ordered: true, run: func(ctx context.Context) Reply { return c.record(ctx, args) }}, cmp.Or(c.aim(), c.mayWrite(string(args.Path)))
})

// mayWrite keeps a recording from replacing anything else, and from becoming part of the campaign.
func (c *call) mayWrite(path string) *engines.Error {
	refuse := func(why string) *engines.Error {
		return engines.Errorf(engines.CodeNotAllowed, "cannot record to %s: %s", c.shown(path), why).WithHint(`Choose a path such as "recordings/NAME.hcl".`)
	}
	if name := strings.ToLower(path); !strings.HasSuffix(name, ".hcl") || strings.HasSuffix(name, ".vars.hcl") {
		return refuse("a campaign's name ends in .hcl, and not in .vars.hcl")
	}
	if slices.ContainsFunc(c.host.source.files(), func(read string) bool {
		return read == path || sameFile(read, path) || sameFile(read, filepath.Dir(path))
	}) {
		return refuse("it would be part of the campaign that is being served")
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && info.Mode().IsRegular() {
		if text, _ := os.ReadFile(path); bytes.HasPrefix(text, []byte("# "+recordingMark)) {
			return nil
		}
	}
	return refuse("it exists, and is not a recording")
}

// script picks the steps that a replay needs, and counts the actions that failed.
func (j journal) script(registry steps.Registry) (calls []steps.Call, failed int) {
	location := j.start
	for call, one := range j.entries.All() {
		def := call.Def
		location = cmp.Or(one.Location, location)
		onlyLooks := def.Class == steps.Read && call.Label == "" && !slices.Contains([]string{"assert", "wait", "capture", "orbit"}, def.Name)
		switch {
		case one.Status.Broken() && !onlyLooks:
			failed++
		case one.Status == reporters.Passed && !onlyLooks && (!def.Drives || call.Given["reach"] != nil) && def.Name != runner.FindingStep.Name:
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 || location == "" {
		return calls, failed
	}
	// Choices alone would still pass on a game whose last link leads somewhere else.
	arrived := "view.location == " + steps.ConditionText(location)
	if last := calls[len(calls)-1]; last.Given["that"] != arrived && last.Seat == "" {
		if call, err := registry.Call("assert", map[string]any{"that": arrived}, steps.Decoder{}); err == nil {
			calls = append(calls, call)
		}
	}
	return calls, failed
}

func (c *call) record(ctx context.Context, args recordArgs) Reply {
	played, written, failure := c.table.played()
	if failure != nil {
		return Failed(failure)
	}
	path := string(args.Path)
	calls, failed := written.script(c.host.options.Load.Steps)
	if len(calls) == 0 {
		return Failed(engines.Errorf(engines.CodeBadArguments, "there is nothing to record").WithHint("Play some actions, and assert what they did."))
	}
	if failed > 0 {
		c.note("It leaves out %s; journal shows them.", reporters.Count(failed, "failed step"))
	}
	name := cmp.Or(args.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	draft := hcl.Draft{Path: path, Comment: recordingMark, Setup: played.game.Setup, Name: name, Calls: calls}
	verdict, ok := c.replay(ctx, draft)
	if !ok {
		verdict.Text = "Not saved: the recording does not pass from a fresh start.\n" + verdict.Text
		return verdict
	}
	if failure := c.mayWrite(path); failure != nil {
		return Failed(failure)
	}
	if again, err := c.confine(path); err != nil || again != path {
		return Failed(engines.Errorf(engines.CodeNotAllowed, "%s has moved", c.shown(path)))
	}
	if err := atomicfile.Write(path, draft.Text()); err != nil {
		return Failed(engines.Errorf(engines.CodeInternal, "cannot write the recording: %w", err))
	}
	c.host.mu.Lock()
	defer c.host.mu.Unlock()
	c.host.recordings[path] = draft
	return said("Recorded %s. %s\nRun it with: brewrun %s", reporters.Count(len(calls), "step"), verdict.Text, c.shown(path))
}

// replay reports false if the draft is known to be bad.
func (c *call) replay(ctx context.Context, draft hcl.Draft) (Reply, bool) {
	campaign, diags := draft.Load()
	if len(diags) > 0 {
		return Failed(engines.Errorf(engines.CodeBadArguments, "%s", diags)), false
	}
	setup := campaign.Scenarios[0].Setup
	why := ""
	switch once := setup.ExistsOnce(); {
	case once && setup.Game.Reset == nil:
		why = "the game exists only once, and has no reset block"
	case once && !mayRun(c):
		why = "your role may not reset the game"
	}
	if why != "" {
		return said("UNVERIFIED: it was not replayed, since %s.", why), true
	}
	if reply := c.runScenarios(ctx, runner.Plan([]*hcl.Campaign{campaign}), runner.Policy{}); reply.Error != nil {
		return reply, false
	}
	return Reply{Text: "A replay from a fresh start passed."}, true
}
