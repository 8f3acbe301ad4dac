// Package unity grades a Unity bridge. What Gamebrew's protocol promises is a MUST;
// what brewrun's package adds to it is a SHOULD.
package unity

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// editorTimeout allows for a start, a compile or a reload.
const editorTimeout = 3 * time.Minute

// Options say how to get at the bridge, and what to play with.
type Options struct {
	Project, Token string
	// Target is an object that the player can walk to. Without it, the checks that need one are skipped.
	Target string
}

// Subject is the bridge being graded.
type Subject struct {
	session    *unity.Session
	target     string
	wasPlaying bool
}

type check = conformance.Check[*Subject]

// Suite returns the checks.
func Suite(options Options) conformance.Suite[*Subject] {
	return conformance.Suite[*Subject]{Name: "unity", Checks: slices.Concat(wireChecks, guardChecks, playChecks), Open: options.open, Grades: options.grades}
}

func (o Options) grades(results map[string]conformance.Result) []string {
	none := func(status conformance.Status, checks []check) string {
		if slices.ContainsFunc(checks, func(rule check) bool { return results[rule.ID].Status == status }) {
			return "no"
		}
		return "yes"
	}
	works := none(conformance.Fail, slices.Concat(wireChecks, playChecks))
	if works == "yes" && o.Target == "" {
		works += ", but no walk or orbit was tried (--target)"
	}
	return []string{"works with brewrun: " + works, "guards against web pages and other users: " + none(conformance.Warning, guardChecks)}
}

type launcher struct{ target conformance.Target }

func (l launcher) Launch(ctx context.Context, options engines.LaunchOptions) (engines.Process, error) {
	return l.target.Launch(ctx, options)
}

func (o Options) open(ctx context.Context, target conformance.Target) (*Subject, error) {
	config := &unity.Config{URL: target.Address, Project: engines.Path(o.Project), Token: engines.Secret(o.Token), InstantWalks: true}
	start := engines.Start{Conceal: target.Conceal}
	if target.Launch != nil {
		start.Launcher = launcher{target}
	} else if !strings.Contains(config.URL, "://") {
		config.URL = "http://" + config.URL
	}
	ctx, cancel := context.WithTimeout(ctx, editorTimeout)
	defer cancel()
	session, err := config.Connect(ctx, start)
	if err != nil {
		return nil, err
	}
	var mode struct{ IsPlaying bool }
	_ = session.Client.Once(ctx, "editor.getPlayMode", nil, &mode) // a check reports on it
	return &Subject{session: session, target: o.Target, wasPlaying: mode.IsPlaying}, nil
}

// Close leaves the Editor in the mode that it was found in.
func (s *Subject) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	return s.session.SetPlaying(ctx, s.wasPlaying)
}

// answer is one exchange, as it was on the wire.
type answer struct {
	bridge.Reply
	status int
	data   map[string]any
	frames []conformance.Frame
	err    error
}

// send posts a body as it is. alter may change the request first.
func (s *Subject) send(ctx context.Context, body string, alter func(*http.Request)) (a answer) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.session.Client.URL, strings.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	if token := s.session.Client.Token; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if alter != nil {
		alter(request)
	}
	response, err := bridge.Send(request)
	const shown = 2000
	a = answer{status: response.Status, err: err, frames: []conformance.Frame{
		{Sent: true, Data: []byte(body[:min(len(body), shown)])}, {Data: response.Body[:min(len(response.Body), shown)]},
	}}
	// A reply of the wrong shape is neither a success nor a refusal.
	_ = json.Unmarshal(response.Body, &a.Reply)
	_ = json.Unmarshal(a.Data, &a.data)
	return a
}

func (s *Subject) ask(ctx context.Context, verb string, args bridge.Args) answer {
	body, _ := json.Marshal(bridge.Request{Command: verb, Args: args})
	return s.send(ctx, string(body), nil)
}

func (a answer) succeeded() bool {
	return a.status == http.StatusOK && a.OK != nil && *a.OK && a.data != nil
}

func (a answer) refused(text string) bool {
	return a.OK != nil && !*a.OK && a.Error != "" && strings.Contains(a.Error, text)
}

// expect fails, with the exchange, unless the condition holds.
func (a answer) expect(holds bool, wanted string) error {
	switch {
	case holds:
		return nil
	case a.err != nil:
		return conformance.Failf("expected %s, but: %v", wanted, a.err).With(a.frames...)
	}
	return conformance.Failf("expected %s", wanted).With(a.frames...)
}

func has[T any](fields map[string]any, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, ok := fields[name].(T)
		return !ok
	})
}
