package twine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/scratch"
)

// What request interception cannot see (sockets, service workers, the browser's
// own errands) is sent to a proxy that does not exist.
const (
	deadProxyHost = "blocked.invalid"
	deadProxy     = "http://" + deadProxyHost
	proxyLoopback = "<-loopback>"
)

var disabledFeatures = []string{
	"AutofillServerCommunication", "BackForwardCache", "DialMediaRouteProvider", "GlobalMediaControls",
	"HttpsUpgrades", "LensOverlay", "LocalNetworkAccessChecks", "MediaRouter", "OptimizationHints", "PaintHolding",
	"PreloadTopChromeWebUI", "RenderDocument", "SpareRendererForSitePerProcess", "Translate",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI",
}

type browserChoice struct {
	program string
	address string
	headed  bool
}

// browser is one Chromium, shared by every session. Each tab has a browser context of its own.
type browser struct {
	// ctx ends with the browser. It carries chromedp's handle, for opening tabs, once started is closed.
	ctx     context.Context
	handle  context.Context
	started chan struct{}
	failure error

	cancel context.CancelFunc
	ended  chan struct{}

	mu   sync.Mutex
	idle map[*Config][]*tab
}

func startBrowser(choice browserChoice) *browser {
	b := &browser{started: make(chan struct{}), ended: make(chan struct{}), idle: map[*Config][]*tab{}}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(b.ended)
		release, err := b.connect(choice)
		defer release()
		defer b.cancel()
		b.failure = err
		if err != nil {
			b.cancel()
		}
		close(b.started)
		if err == nil {
			<-b.handle.Done()
		}
	}()
	return b
}

func (b *browser) connect(choice browserChoice) (release func(), err error) {
	var allocator context.Context
	if choice.address != "" {
		allocator, release = remote.NewAllocator(b.ctx, choice.address)
	} else if allocator, release, err = localAllocator(b.ctx, choice); err != nil {
		return func() {}, err
	}
	quiet := func(string, ...any) {}
	// The allocator's release cancels this context too.
	b.handle, _ = chromedp.NewContext(allocator, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	// Listing targets connects without opening a tab.
	if _, err := chromedp.Targets(b.handle); err != nil {
		return release, explainStart(choice, err)
	}
	return release, nil
}

func explainStart(choice browserChoice, err error) error {
	switch {
	case choice.address != "":
		return engines.Errorf(engines.CodeUnreachable, "cannot reach the browser at browser_url: %w", err).
			WithHint("Start it with --remote-debugging-port, and check the address.")
	case errors.Is(err, chromedp.ErrNoDisplay):
		return engines.Errorf(engines.CodeLaunch, "cannot show the browser: there is no display").WithHint("Run without --headed, or use --live.")
	}
	summary, output, _ := strings.Cut(err.Error(), "\n")
	failure := engines.Errorf(engines.CodeLaunch, "the browser did not start: %s", strings.TrimSuffix(summary, ":"))
	failure.Detail = output
	if strings.Contains(output, "sandbox") {
		failure.Hint = "This system keeps Chromium from making its sandbox. Install Google Chrome, or allow unprivileged user namespaces."
	}
	return failure
}

func localAllocator(ctx context.Context, choice browserChoice) (context.Context, func(), error) {
	program, err := findBrowser(choice.program)
	if err != nil {
		return nil, nil, err
	}
	folder, removeFolder, err := scratch.Folder(os.TempDir())
	if err != nil {
		return nil, nil, engines.Errorf(engines.CodeLaunch, "cannot make a folder for the browser's profile: %w", err)
	}
	// chromedp adds --no-sandbox only for root, whom Chromium refuses otherwise.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.UserDataDir(filepath.Join(folder, "profile")),
		chromedp.Env("TMPDIR="+folder, "BREAKPAD_DUMP_LOCATION="+folder),
		chromedp.ModifyCmdFunc(tieToThisProcess),
		chromedp.ProxyServer(deadProxy),
		chromedp.Flag("proxy-bypass-list", proxyLoopback),
		chromedp.Flag("host-resolver-rules", "MAP "+deadProxyHost+" ~NOTFOUND"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-component-extensions-with-background-pages", true),
		chromedp.Flag("disable-field-trial-config", true),
		chromedp.Flag("no-startup-window", true),
		chromedp.Flag("autoplay-policy", "no-user-gesture-required"),
		// A page often lives for five steps, too briefly to repay V8's optimising compilers.
		chromedp.Flag("js-flags", "--no-turbofan --invocation-count-for-maglev=3000"),
		chromedp.Flag("disable-smooth-scrolling", true),
	)
	if choice.headed {
		options = append(options, chromedp.VisibleWindow)
	} else {
		options = append(options, chromedp.DisableGPU)
	}
	allocator, end := chromedp.NewExecAllocator(ctx, options...)
	return allocator, func() { end(); removeFolder() }, nil
}

func (b *browser) close() {
	b.cancel()
	<-b.ended
}

// ping ends a browser that does not answer in time, so that the next game gets another.
func (b *browser) ping(ctx context.Context) error {
	_, err := cdp.Call(ctx, chromedp.FromContext(b.handle).Browser, cdpbrowser.GetVersion, cdp.Empty{})
	if errors.Is(err, context.DeadlineExceeded) {
		b.cancel()
	}
	return err
}

// takeIdle returns a tab that an earlier session of this game left clean, or nil.
func (b *browser) takeIdle(config *Config) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	tabs := b.idle[config]
	if len(tabs) == 0 {
		return nil
	}
	b.idle[config] = tabs[1:]
	return tabs[0]
}

// A campaign of many games must not keep a renderer for each.
const mostIdleTabs = 8

func (b *browser) keepIdle(config *Config, t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle[config] = append(b.idle[config], t)
	count := 0
	for _, tabs := range b.idle {
		count += len(tabs)
	}
	for other, tabs := range b.idle {
		if other != config && count > mostIdleTabs {
			count -= len(tabs)
			delete(b.idle, other)
			for _, evicted := range tabs {
				go evicted.close()
			}
		}
	}
}
