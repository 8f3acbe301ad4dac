package twine

import (
	"context"
	"fmt"
	"mime"
	"path"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const tick = 16 * time.Millisecond

// Choose implements engines.Chooser. args.answer is typed into a native prompt that the choice opens.
func (s *session) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	request := map[string]any{"number": choice.Number, "label": choice.Label}
	if answer, given := args["answer"]; given {
		request["answer"] = fmt.Sprint(answer)
	}
	if len(args) > 0 {
		request["args"] = args
	}
	_, err := s.act(ctx, "choose", request)
	return err
}

// Fill implements engines.Filler.
func (s *session) Fill(ctx context.Context, input engines.Input, value any) error {
	name := input.Label
	if name == "" {
		name = input.Name
	}
	_, err := s.act(ctx, "fill", map[string]any{"number": input.Number, "name": name, "value": value})
	return err
}

// Upload implements engines.Uploader.
func (s *session) Upload(ctx context.Context, through engines.Locator, file engines.File) error {
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(file.Name)), ";")
	_, err := s.act(ctx, "upload", map[string]any{"through": through, "file": file, "type": kind})
	return err
}

// Advance implements engines.Advancer. A tick is one animation frame.
func (s *session) Advance(ctx context.Context, span engines.Span) error {
	_, err := s.act(ctx, "advance", map[string]any{"ms": (span.Duration.Std() + time.Duration(span.Ticks)*tick).Milliseconds()})
	return err
}

// Skip implements engines.Skipper.
func (s *session) Skip(ctx context.Context) (time.Duration, bool, error) {
	if s.config.RealTime {
		return 0, false, engines.ErrRealTime
	}
	before := s.story
	answer, err := s.act(ctx, "skip", nil)
	more, err := resultOf[bool](answer, err)
	if err == nil && !more {
		s.story = before
	}
	return time.Duration(answer.Elapsed * float64(time.Millisecond)), more, err
}

var pathKey = engines.Pattern(`\["([^"]*)"\]|\['([^']*)'\]|([^.\[\]]+)`)

// Set implements engines.Setter.
func (s *session) Set(ctx context.Context, path string, value any) error {
	var keys []string
	for _, match := range pathKey().FindAllStringSubmatch(strings.TrimPrefix(path, "$"), -1) {
		keys = append(keys, match[1]+match[2]+match[3])
	}
	if len(keys) == 0 {
		return engines.Errorf(engines.CodeBadArguments, "%q does not name a variable", path)
	}
	_, err := s.act(ctx, "set", map[string]any{"path": path, "keys": keys, "value": value})
	return err
}
