// Package reporters holds the event stream of a run and the report folded from
// it. Each output is a package below this one.
package reporters

import (
	"encoding/json"
	"strconv"
	"time"
)

// FormatVersion is the version of events.jsonl and report.json.
const FormatVersion = 1

// Sink receives events. Emit may be called from many goroutines.
type Sink interface {
	Emit(event Event)
}

// EventType says which payload an event carries.
type EventType string

// A run starts, plays attempts at its scenarios, and finishes. The steps of one
// attempt come in order; those of different scenarios interleave.
const (
	RunStarted      EventType = "run-started"      // Start
	MorePlanned     EventType = "planned"          // Planned; only in events.jsonl, after a long Start
	AttemptStarted  EventType = "attempt-started"  // no payload
	StepStarted     EventType = "step-started"     // Step, in part; for live views only, never stored
	Progress        EventType = "progress"         // Text; for live views only, never stored
	StepFinished    EventType = "step-finished"    // Step
	AttemptFinished EventType = "attempt-finished" // Outcome
	FindingRecorded EventType = "finding"          // Finding
	AgentSaid       EventType = "transcript"       // Said
	CoverageCounted EventType = "coverage"         // Coverage
	Compared        EventType = "comparison"       // Comparison
	RunFinished     EventType = "run-finished"     // End
)

// Event is one line of events.jsonl. Secrets are masked in every string below
// it, except for the identifiers tagged `mask:"-"`.
type Event struct {
	Version int       `json:"version"`
	Type    EventType `json:"type"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run" mask:"-"`
	// Shard is "I/N", or empty.
	Shard string `json:"shard,omitempty" mask:"-"`
	// Scenario is a Scenario.ID, and Attempt counts from 1.
	Scenario string `json:"scenario,omitempty" mask:"-"`
	Attempt  int    `json:"attempt,omitempty"`

	Start      *Start      `json:"start,omitempty"`
	Planned    []Scenario  `json:"planned,omitempty"`
	Outcome    *Outcome    `json:"outcome,omitempty"`
	Finding    *Finding    `json:"finding,omitempty"`
	Said       *Said       `json:"said,omitempty"`
	Coverage   *Coverage   `json:"coverage,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
	End        *End        `json:"end,omitempty"`
	Text       string      `json:"text,omitempty"`
	// Step comes last, so that reports can copy it from its line without decoding it again.
	Step *Step `json:"step,omitempty"`
}

// Status is the verdict on a step, a scenario or a run.
type Status string

// Failed means that the game did something wrong; errored, that brewrun could
// not find out; flaky, that a retry passed.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Flaky   Status = "flaky"
	Errored Status = "errored"
	Skipped Status = "skipped"
)

// Start opens a run. A planned scenario that never finishes is errored, and so
// is a run with no End.
type Start struct {
	Name    string `json:"name"`
	Brewrun string `json:"brewrun"`
	// Platform is GOOS/GOARCH.
	Platform  string     `json:"platform"`
	Scenarios []Scenario `json:"scenarios"`
	// More counts the scenarios that follow in MorePlanned events, which keep the lines of events.jsonl short.
	More int `json:"more_scenarios,omitempty"`
	// Folder is where the run wrote, seen from its working directory. The output folder fills it in.
	Folder string `json:"folder,omitempty"`
	// FailOnFlaky makes a flaky scenario fail the run.
	FailOnFlaky bool `json:"fail_on_flaky,omitempty"`
	// Suite is set by a shard.
	Suite *Suite `json:"suite,omitempty"`
}

// Suite is the whole selection of which a shard plays a part.
type Suite struct {
	// Fingerprint is the same for shards that split the same suite in the same way.
	Fingerprint string `json:"fingerprint" mask:"-"`
	// Batch names the pipeline run that started the shards, where that is known.
	Batch string `json:"batch,omitempty" mask:"-"`
	// Build is a digest of the games' files, where there is no Batch and they can be known.
	Build string `json:"build,omitempty" mask:"-"`
	// Playable counts the suite's scenarios that are not skipped.
	Playable int `json:"playable"`
	// Positions place each of the shard's scenarios in the suite.
	Positions []int `json:"positions"`
}

// Scenario identifies one planned scenario.
type Scenario struct {
	// ID is unique in a run and the same in every run and shard. It is safe as a
	// file name, and names the scenario's evidence folder.
	ID   string `json:"id" mask:"-"`
	Name string `json:"name"`
	// Campaign is the campaign's file or folder name, without ".hcl".
	Campaign string `json:"campaign"`
	Game     string `json:"game"`
	Engine   string `json:"engine"`
	Profile  string `json:"profile,omitempty"`
	// Key is the for_each key.
	Key string `json:"key,omitempty"`
	// Repeat numbers the copies that --repeat makes, from 1.
	Repeat int      `json:"repeat,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	Source *Source  `json:"source,omitempty"`
}

// Title is the name with the for_each key, the profile and the repeat.
func (s Scenario) Title() string {
	title := s.Name
	if s.Key != "" {
		title += " [" + s.Key + "]"
	}
	if s.Profile != "" {
		title += " (" + s.Profile + ")"
	}
	if s.Repeat > 0 {
		title += " #" + strconv.Itoa(s.Repeat)
	}
	return title
}

// Source is a place in a campaign.
type Source struct {
	// File is relative to the working directory where that is possible, with forward slashes.
	File string `json:"file"`
	Line int    `json:"line"`
	// Excerpt is the source of the block, from Line on.
	Excerpt string `json:"excerpt,omitempty"`
}

// Outcome closes an attempt. A scenario that is not run has an Outcome and no AttemptStarted.
type Outcome struct {
	// Status is never Flaky: the report works that out from the attempts.
	Status     Status  `json:"status"`
	DurationMS float64 `json:"duration_ms"`
	// Error is the first failure, which may have happened outside any step.
	Error *Error `json:"error,omitempty"`
	// Reason says why it was skipped.
	Reason string `json:"reason,omitempty"`
	// Warning is what is wrong with something that passes nonetheless, such as a bridge that breaks a SHOULD.
	Warning string `json:"warning,omitempty"`
	// Retrying means that another attempt follows.
	Retrying bool `json:"retrying,omitempty"`
	// Evidence is what the runner collected on failure, the capture first.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Updated lists the baselines that it wrote.
	Updated []string `json:"updated_baselines,omitempty"`
	// Properties are the seed, the story format, versions and the like.
	Properties map[string]string `json:"properties,omitempty"`
}

// Step is one step as it was run. The game's start is a step too, named "start", with Index 0.
type Step struct {
	// Index counts from 1 within an attempt.
	Index int    `json:"index"`
	Step  string `json:"step" mask:"-"`
	// Name is the block's label.
	Name string `json:"name,omitempty"`
	// Summary is one line for people, such as `choose "Open"`.
	Summary string `json:"summary"`
	// Within lists what encloses it, outermost first, such as `window "playtest"` or `teardown`.
	Within     []string        `json:"within,omitempty"`
	Status     Status          `json:"status,omitempty"`
	DurationMS float64         `json:"duration_ms"`
	Args       json.RawMessage `json:"args,omitempty"`
	Result     json.RawMessage `json:"result,omitempty"`
	Error      *Error          `json:"error,omitempty"`
	Source     *Source         `json:"source,omitempty"`
	// Location is where the game was afterwards.
	Location string     `json:"location,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	Changes  []Change   `json:"changes,omitempty"`
	// MoreChanges counts the changes left out of a long list.
	MoreChanges int        `json:"more_changes,omitempty"`
	Logs        []Log      `json:"logs,omitempty"`
	Notes       []Note     `json:"notes,omitempty"`
	Mismatches  []Mismatch `json:"mismatches,omitempty"`
	// Cases are the game's own tests; each becomes a JUnit case.
	Cases []Case `json:"cases,omitempty"`
}

// Error is a failure with its place and cause.
type Error struct {
	Code     string   `json:"code" mask:"-"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	Location string   `json:"location,omitempty"`
	Choices  []string `json:"choices,omitempty"`
	Source   *Source  `json:"source,omitempty"`
}

// Kinds of evidence.
const (
	EvidenceImage = "image" // the player's view
	EvidenceShot  = "shot"  // one yaw of an orbit
	EvidenceSheet = "sheet" // an orbit's contact sheet
	EvidenceView  = "view"  // JSON
	EvidenceState = "state" // JSON
	EvidenceLog   = "log"   // text
	EvidenceFile  = "file"  // anything else
)

// Evidence is a file in the output folder.
type Evidence struct {
	Kind  string `json:"kind" mask:"-"`
	Label string `json:"label,omitempty"`
	// Path is relative to the output folder, with forward slashes.
	Path   string `json:"path" mask:"-"`
	SHA256 string `json:"sha256" mask:"-"`
	// Preview is the start and end of a view, state or log, since a page on disk cannot read files.
	Preview string `json:"preview,omitempty"`
}

// IsImage reports whether the file is a picture.
func (e Evidence) IsImage() bool {
	return e.Kind == EvidenceImage || e.Kind == EvidenceShot || e.Kind == EvidenceSheet
}

// Change is one difference in the game's state. A missing side was absent.
type Change struct {
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// Log is a line that the game logged during a step.
type Log struct {
	Level   string `json:"level"`
	Message string `json:"message"`
}

// Note is something worth listing that failed nothing, such as a blocked host.
type Note struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Location string `json:"location,omitempty"`
	// Excused marks a game error that ignore_errors matched.
	Excused bool `json:"excused,omitempty"`
}

// Case is one of the game's own tests.
type Case struct {
	Name       string  `json:"name"`
	Status     Status  `json:"status"`
	DurationMS float64 `json:"duration_ms"`
	Message    string  `json:"message,omitempty"`
}

// Finding is a bug or a verdict.
type Finding struct {
	Kind     string `json:"kind"`
	Game     string `json:"game,omitempty"`
	Location string `json:"location,omitempty"`
	Message  string `json:"message"`
	Detail   string `json:"detail,omitempty"`
	Severity string `json:"severity,omitempty"`
	// Fails says whether it fails the run; otherwise it is a note.
	Fails bool `json:"fails"`
	// Repro is a campaign, relative to the output folder.
	Repro string `json:"repro,omitempty" mask:"-"`
	// ReproSHA256 is filled in by the output folder.
	ReproSHA256 string `json:"repro_sha256,omitempty" mask:"-"`
	// Replay is "confirmed", "unconfirmed" or "unverified" once a repro was tried.
	Replay   string     `json:"replay,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
}

// Coverage is what a run saw of one game. Events for the same game are merged.
type Coverage struct {
	Game   string  `json:"game"`
	Start  string  `json:"start,omitempty"`
	Places []Place `json:"places"`
}

// Place is one location of a game.
type Place struct {
	Name    string   `json:"name"`
	Visited bool     `json:"visited,omitempty"`
	Links   []string `json:"links,omitempty"`
	// Unshown says why it is never shown by itself; it then does not count.
	Unshown string `json:"unshown,omitempty"`
	// Reason says why it was not visited, where that is known.
	Reason string `json:"reason,omitempty"`
}

// End closes a run.
type End struct {
	DurationMS float64 `json:"duration_ms"`
	// Errors kept the run from giving a verdict: a bad campaign, an empty selection, an interrupt.
	Errors []Error `json:"errors,omitempty"`
	// Report is the verdict, which an output folder adds for its live sinks.
	Report *Report `json:"-" mask:"-"`
}
