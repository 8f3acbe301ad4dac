package twine

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/brewrun/brewrun/engines"
)

const frameQuality = 70

// Observe implements engines.Observer.
func (s *session) Observe(ctx context.Context) (engines.View, error) {
	err := s.refresh(ctx)
	return s.known.view, err
}

// State implements engines.StateReader.
func (s *session) State(ctx context.Context, _ []string) (map[string]any, error) {
	err := s.refresh(ctx)
	return s.known.state, err
}

// Faults implements engines.FaultReporter.
func (s *session) Faults(ctx context.Context) ([]engines.Fault, error) {
	// A page that has stopped answering cannot be read, but what it said before still counts.
	if !s.known.readAt.IsZero() {
		if err := s.refresh(ctx); err != nil {
			return nil, err
		}
	}
	return s.inbox.takeFaults(s.known.view.Location), nil
}

// Settle implements engines.Settler. A last assert may have been answered from the report of the action before it.
func (s *session) Settle(ctx context.Context) error {
	_, err := s.call(ctx, opLook, nil)
	return err
}

// Logs implements engines.LogReader.
func (s *session) Logs(_ context.Context, since int) ([]engines.LogEntry, error) {
	return s.inbox.logsSince(since), nil
}

// Trail implements engines.TrailReader.
func (s *session) Trail() []string {
	trail := s.trail
	s.trail = nil
	return trail
}

// Changed implements engines.Watcher.
func (s *session) Changed() <-chan struct{} { return s.inbox.changed }

// Find implements engines.Finder.
func (s *session) Find(ctx context.Context, locator engines.Locator) ([]engines.Element, error) {
	return ask[[]engines.Element](ctx, s, "find", locator)
}

// Downloads implements engines.Downloader.
func (s *session) Downloads(context.Context) ([]engines.File, error) { return s.inbox.files(), nil }

// Capture implements engines.Capturer.
func (s *session) Capture(ctx context.Context) ([]byte, error) {
	shot, err := send(ctx, s.tab.Load(), page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return shot.Data, err
}

// Frame implements engines.Spectator.
func (s *session) Frame(ctx context.Context) ([]byte, error) {
	shot, err := send(ctx, s.tab.Load(), page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(frameQuality)),
	})
	return shot.Data, err
}

// Ping implements engines.Pinger.
func (s *session) Ping(ctx context.Context) error {
	return cmp.Or(s.browser.ping(ctx), s.tab.Load().ping(ctx))
}

// survived reports whether an idle tab's renderer is still there, and answering.
func (t *tab) survived(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, retireLimit)
	defer cancel()
	return t.ping(ctx) == nil
}

func (t *tab) ping(ctx context.Context) error {
	_, err := send(ctx, t, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return err
}
