package twine

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"

	"github.com/brewrun/brewrun/engines"
)

const (
	opLook = "look"
	// With the clock stopped, only something like a worker can change a variable
	// without touching the page. A reading this young is taken as current.
	freshFor       = 100 * time.Millisecond
	navigationPoll = 5 * time.Millisecond
	mostPageTurns  = 500
	mostTrail      = 10000
)

// known is the game as the page last reported it.
type known struct {
	view  engines.View
	state map[string]any
	// readAt is zero if a report may have been missed.
	readAt time.Time
}

// reply is the page's answer to a call.
type reply struct {
	Result  json.RawMessage
	Refusal *struct {
		Code          engines.Code
		Message, Hint string
	}
	Report  *report
	Started map[string]string
	// Now and Elapsed are game time, in milliseconds.
	Now, Elapsed float64
	Entered      bool
	// Leaving says that another page is on its way, and NotRun that the call came too late for this one.
	Leaving, NotRun bool
	// Unread says that the refusal came in place of a report.
	Unread bool
}

type report struct {
	View    engines.View
	Trail   []string
	Whole   bool
	Changed json.RawMessage
	Removed []string
}

// call has the page do one thing, follows it to another page if need be, and takes in the report.
func (s *session) call(ctx context.Context, op string, args any) (reply, error) {
	var result json.RawMessage
	left := false
	for range mostPageTurns {
		answer, err := s.evaluate(ctx, op, args)
		// The browser's own errors mean that the page went away during the call.
		if _, gone := errors.AsType[*cdproto.Error](err); err != nil && !gone {
			return answer, err
		}
		if len(answer.Result) > 0 {
			result = answer.Result
		}
		if err == nil && !answer.Leaving {
			answer.Result, answer.Entered = result, answer.Entered || left && answer.Started != nil
			return answer, s.absorb(answer)
		}
		left = true
		if !answer.NotRun {
			op, args = opLook, nil
		}
		time.Sleep(navigationPoll)
	}
	return reply{}, engines.Errorf(engines.CodeGameError, "the game goes from page to page without end")
}

func (s *session) evaluate(ctx context.Context, op string, args any) (answer reply, err error) {
	request, err := json.Marshal(map[string]any{"op": op, "args": args, "whole": s.known.readAt.IsZero()})
	if err != nil {
		return answer, engines.Errorf(engines.CodeBadArguments, "%w", err)
	}
	literal, _ := json.Marshal(string(request))
	t := s.tab.Load()
	evaluated, err := send(ctx, t, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "__brewrun.call(" + string(literal) + ")", AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true),
	})
	if err != nil {
		s.known.readAt = time.Time{}
		if ctx.Err() != nil {
			t.spoiled.Store(true)
		}
		return answer, err
	}
	if thrown := evaluated.ExceptionDetails; thrown != nil {
		s.known.readAt = time.Time{}
		return answer, unreadable(thrown)
	}
	var text string
	if err = engines.Unmarshal(evaluated.Result.Value, &text); err == nil {
		err = engines.Unmarshal([]byte(text), &answer)
	}
	if err != nil {
		s.known.readAt = time.Time{}
		return answer, engines.Errorf(engines.CodeProtocol, "the page's report cannot be read: %w", err)
	}
	return answer, nil
}

func unreadable(thrown *runtime.ExceptionDetails) error {
	detail := thrown.Text
	if thrown.Exception != nil {
		detail = thrown.Exception.Description
	}
	if strings.Contains(detail, "__brewrun is not defined") {
		return engines.Errorf(engines.CodeDisconnected, "the browser is no longer showing the game").WithHint("One of its pages failed to load.")
	}
	summary, _, _ := strings.Cut(detail, "\n")
	failure := engines.Errorf(engines.CodeProtocol, "the page cannot be read: %s", summary)
	failure.Detail = detail
	return failure
}

func (s *session) absorb(answer reply) error {
	if answer.Started != nil {
		s.about = answer.Started
	}
	if report := answer.Report; report != nil {
		state, err := report.applyTo(s.known.state)
		if err != nil {
			return err
		}
		s.known = known{view: report.View, state: state, readAt: time.Now()}
		for _, place := range report.Trail {
			s.trail = appendCapped(s.trail, place, mostTrail)
		}
	}
	if answer.Unread {
		s.known.readAt = time.Time{}
	}
	if refusal := answer.Refusal; refusal != nil {
		return &engines.Error{Code: refusal.Code, Message: refusal.Message, Hint: refusal.Hint, Location: s.known.view.Location}
	}
	return nil
}

// applyTo returns the new state. Values that did not change are shared with the old.
func (r *report) applyTo(state map[string]any) (map[string]any, error) {
	if r.Changed == nil {
		return state, nil
	}
	decoded, err := engines.DecodeJSON(r.Changed)
	changed, ok := decoded.(map[string]any)
	if err != nil || !ok {
		return nil, engines.Errorf(engines.CodeProtocol, "the game's variables cannot be read")
	}
	if r.Whole || state == nil {
		return changed, nil
	}
	state = maps.Clone(state)
	maps.Copy(state, changed)
	for _, name := range r.Removed {
		delete(state, name)
	}
	return state, nil
}

// refresh reads the page again, unless nothing can have changed.
func (s *session) refresh(ctx context.Context) error {
	if !s.inbox.takeStale() && !s.config.RealTime && time.Since(s.known.readAt) < freshFor {
		return nil
	}
	_, err := s.call(ctx, opLook, nil)
	return err
}

// ask makes a call that leaves the game as it is, and decodes its result.
func ask[T any](ctx context.Context, s *session, op string, args any) (T, error) {
	answer, err := s.call(ctx, op, args)
	return resultOf[T](answer, err)
}

func resultOf[T any](answer reply, err error) (result T, _ error) {
	if err != nil || len(answer.Result) == 0 {
		return result, err
	}
	if err := engines.Unmarshal(answer.Result, &result); err != nil {
		return result, engines.Errorf(engines.CodeProtocol, "the game's answer has the wrong shape: %w", err)
	}
	return result, nil
}
