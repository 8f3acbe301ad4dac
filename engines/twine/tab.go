package twine

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"

	"github.com/brewrun/brewrun/engines"
)

const (
	emitBinding = "__brewrunEmit"
	retireLimit = 2 * time.Second
)

// tab is one page in a browser context of its own. Making one costs several
// times as much as loading a story, so a clean one serves the next scenario too.
type tab struct {
	site   site
	target *chromedp.Target
	inbox  atomic.Pointer[inbox]

	// ctx ends, with a cause, when the tab can no longer be used.
	ctx     context.Context
	fail    context.CancelCauseFunc
	dispose func()

	script   string
	scriptID page.ScriptIdentifier
	// spoiled says that something may remain which retire cannot remove.
	spoiled    atomic.Bool
	hasCookies atomic.Bool
	pointed    bool
}

func newTab(ctx context.Context, b *browser, site site, viewport Viewport, inbox *inbox) (*tab, error) {
	t := &tab{site: site}
	t.inbox.Store(inbox)
	handle, dispose := chromedp.NewContext(b.handle, chromedp.WithListener(t.hear),
		chromedp.WithNewBrowserContext(func(params *target.CreateBrowserContextParams) {
			params.ProxyServer, params.ProxyBypassList = deadProxy, site.direct()
		}))
	t.dispose = dispose
	t.ctx, t.fail = context.WithCancelCause(handle)
	// The first action binds the tab's life to its context, so the caller's cannot be used for it.
	defer context.AfterFunc(ctx, dispose)()
	defer context.AfterFunc(t.ctx, dispose)()
	err := chromedp.Do(handle)
	if err == nil {
		t.target = chromedp.FromContext(handle).Target
		err = t.configure(handle, viewport)
	}
	if err != nil {
		dispose()
		if crash, ok := errors.AsType[*engines.Error](context.Cause(t.ctx)); ok && crash.Code == engines.CodeCrashed {
			return nil, crash
		}
		return nil, engines.Errorf(engines.CodeLaunch, "cannot open a tab in the browser: %w", err)
	}
	return t, nil
}

func (t *tab) configure(handle context.Context, viewport Viewport) error {
	commands := map[string]any{
		// chromedp mirrors the document and the traffic, at a cost to every step.
		css.Disable.Method:     nil,
		dom.Disable.Method:     nil,
		network.Disable.Method: nil,

		fetch.Enable.Method:                       fetch.EnableParams{},
		runtime.AddBinding.Method:                 runtime.AddBindingParams{Name: emitBinding},
		emulation.SetFocusEmulationEnabled.Method: emulation.SetFocusEmulationEnabledParams{Enabled: true},
		emulation.SetTimezoneOverride.Method:      emulation.SetTimezoneOverrideParams{TimezoneID: "UTC"},
		emulation.SetDeviceMetricsOverride.Method: emulation.SetDeviceMetricsOverrideParams{
			Width: int64(viewport.Width), Height: int64(viewport.Height), DeviceScaleFactor: 1,
		},
	}
	var group errgroup.Group
	for method, params := range commands {
		group.Go(func() error { return t.target.Call(handle, method, params, nil) })
	}
	group.Go(func() error {
		own := chromedp.FromContext(handle)
		_, err := cdp.Call(handle, own.Browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: own.BrowserContextID,
		})
		return err
	})
	return group.Wait()
}

// hear runs in the order of the browser's messages, so what the page emits
// during a call has arrived before the call returns. It must not block.
func (t *tab) hear(event any) {
	switch event := event.(type) {
	case *runtime.EventBindingCalled:
		t.pageSaid(event.Payload)
	case *log.EventEntryAdded:
		t.browserSaid(event.Entry)
	case *fetch.EventRequestPaused:
		go t.route(event)
	case *page.EventJavascriptDialogOpening:
		go func() {
			_, _ = send(t.ctx, t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}()
	case *inspector.EventTargetCrashed:
		t.fail(engines.Errorf(engines.CodeCrashed, "the game's page crashed").WithHint("It may have run out of memory."))
	}
}

func (t *tab) pageSaid(payload string) {
	var said struct {
		Kind, Level string
		engines.Fault
		engines.File
	}
	if engines.Unmarshal([]byte(payload), &said) != nil {
		return
	}
	inbox := t.inbox.Load()
	switch said.Kind {
	case "fault":
		inbox.addFault(said.Fault)
	case "log":
		inbox.addLog(said.Level, said.Message)
	case "download":
		inbox.addDownload(said.File)
	case "undrawn":
		t.undrawn(said.Name)
	case "changed":
		inbox.markStale()
	case "cookie":
		t.hasCookies.Store(true)
	case "lasting":
		t.spoiled.Store(true)
	}
}

// send runs one command, and gives up when the caller or the tab does.
func send[P, R any](ctx context.Context, t *tab, command cdp.Command[P, R], params P) (R, error) {
	joined, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	result, err := cdp.Call(joined, t.target, command, params)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, context.Canceled) || errors.Is(err, chromedp.ErrTargetDetached):
		gone := engines.Errorf(engines.CodeDisconnected, "the browser closed or crashed")
		t.fail(gone)
		if known, ok := errors.AsType[*engines.Error](context.Cause(t.ctx)); ok {
			gone = known
		}
		err = gone
	}
	return result, err
}

// load opens the game's first page, with the script running before it.
func (t *tab) load(ctx context.Context, script string) error {
	if script != t.script {
		if t.scriptID != "" {
			if _, err := send(ctx, t, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: t.scriptID}); err != nil {
				return err
			}
		}
		added, err := send(ctx, t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		if err != nil {
			return err
		}
		t.script, t.scriptID = script, added.Identifier
	}
	loaded, err := send(ctx, t, page.Navigate, page.NavigateParams{URL: t.site.start.String()})
	if err != nil {
		return err
	}
	if loaded.ErrorText != "" {
		failure := engines.Errorf(engines.CodeUnreachable, "cannot open %s: %s", t.site.start.Redacted(), loaded.ErrorText)
		var causes []string
		for _, fault := range t.inbox.Load().takeFaults("") {
			causes = append(causes, fault.Message)
		}
		failure.Detail = strings.Join(causes, "\n")
		return failure
	}
	return nil
}

// retire wipes what a game left, and reports whether the tab is as good as new.
func (t *tab) retire(ctx context.Context) bool {
	t.inbox.Store(newInbox())
	// Other origins' storage is out of the page's reach.
	if t.spoiled.Load() || t.site.folder == "" || len(t.site.allowed) > 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, retireLimit)
	defer cancel()
	result, err := send(ctx, t, runtime.Evaluate, runtime.EvaluateParams{Expression: "__brewrun.retire()"})
	if err == nil {
		_, err = send(ctx, t, page.ResetNavigationHistory, cdp.Empty{})
	}
	if err == nil && t.hasCookies.Swap(false) {
		_, err = send(ctx, t, network.ClearBrowserCookies, cdp.Empty{})
	}
	if err == nil && t.pointed {
		t.pointed = false
		_, err = send(ctx, t, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: -1, Y: -1})
	}
	return err == nil && result.ExceptionDetails == nil && !t.spoiled.Load()
}

func (t *tab) close() {
	t.fail(context.Canceled)
	t.dispose()
}
