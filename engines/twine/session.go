package twine

import (
	"context"
	"errors"
	"maps"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const (
	pingLimit  = time.Second
	serverPoll = 50 * time.Millisecond
)

// session is one game in one tab.
type session struct {
	config  *Config
	browser *browser
	site    site
	headed  bool
	seed    int64
	inbox   *inbox
	// tab is replaced by a restart, while Frame and Ping may be reading it.
	tab atomic.Pointer[tab]

	about map[string]string
	known known
	trail []string
	story timeline
}

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	var server engines.Process
	port := 0
	if start.Launcher != nil {
		var err error
		if server, err = start.Launcher.Launch(ctx, engines.LaunchOptions{}); err != nil {
			return nil, err
		}
		port = server.Port()
	}
	site, err := c.site(port)
	if err != nil {
		return nil, err
	}
	browser, err := c.engine.browser(ctx, browserChoice{program: c.Browser, address: string(c.BrowserURL), headed: start.Headed})
	if err != nil {
		return nil, err
	}
	if server != nil {
		if err := awaitServer(ctx, server, hostAndPort(site.start)); err != nil {
			return nil, err
		}
	}
	s := &session{config: c, browser: browser, site: site, headed: start.Headed, seed: c.Seed, inbox: newInbox()}
	if err := s.begin(ctx); err != nil {
		err = s.explainOpening(ctx, err)
		if t := s.tab.Load(); t != nil {
			t.close()
		}
		return nil, err
	}
	return s, nil
}

func awaitServer(ctx context.Context, server engines.Process, address string) error {
	for {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			return connection.Close()
		}
		select {
		case <-time.After(serverPoll):
			continue
		case <-server.Exited():
		case <-ctx.Done():
		}
		failure := engines.Errorf(engines.CodeLaunch, "the game's server never listened on %s", address)
		failure.Detail = server.LogTail()
		return failure
	}
}

func (s *session) explainOpening(ctx context.Context, err error) error {
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingLimit)
	defer cancel()
	switch t := s.tab.Load(); {
	case s.browser.ping(ctx) != nil:
		return engines.Errorf(engines.CodeLaunch, "the browser stopped answering")
	case t == nil || !errors.Is(err, context.DeadlineExceeded):
		return err
	case s.site.folder != "" && t.ping(ctx) != nil:
		return engines.Errorf(engines.CodeFrozen, "the game froze while starting").
			WithHint("Look for an endless loop in its scripts or its first passage.")
	}
	return engines.Errorf(engines.CodeUnreachable, "%s did not finish loading in time", s.site.start.Redacted())
}

// begin starts the game afresh, in a clean tab.
func (s *session) begin(ctx context.Context) error {
	t := s.tab.Load()
	if t != nil && !t.retire(ctx) {
		// A new tab must not hide that the old one crashed or froze.
		if err := t.ping(ctx); err != nil && (ctx.Err() != nil || t.ctx.Err() != nil) {
			return err
		}
		t.close()
		t = nil
	}
	for t == nil {
		if t = s.browser.takeIdle(s.config); t == nil {
			var err error
			if t, err = newTab(ctx, s.browser, s.site, s.config.Viewport, s.inbox); err != nil {
				return err
			}
		} else if !t.survived(ctx) {
			t.close()
			t = nil
		}
	}
	t.spoiled.Store(s.config.RealTime)
	t.inbox.Store(s.inbox)
	s.tab.Store(t)
	s.known, s.trail = known{}, nil
	if err := t.load(ctx, pageScript(s.config, s.seed, s.headed)); err != nil {
		t.spoiled.Store(true)
		return err
	}
	reply, err := s.call(ctx, opLook, nil)
	s.story = timeline{head: &move{entered: true, endedAt: reply.Now}}
	return err
}

// Restart implements engines.Restarter.
func (s *session) Restart(ctx context.Context, seed *int64) error {
	if seed != nil {
		s.seed = *seed
	}
	return s.begin(ctx)
}

// Close implements engines.Session.
func (s *session) Close(ctx context.Context) error {
	t := s.tab.Load()
	if s.browser == nil {
		return nil
	}
	if !s.headed && t.retire(ctx) {
		s.browser.keepIdle(s.config, t)
	} else {
		t.close()
	}
	s.browser = nil
	return nil
}

// Describe implements engines.Describer.
func (s *session) Describe() map[string]string {
	about := map[string]string{"seed": strconv.FormatInt(s.seed, 10)}
	maps.Copy(about, s.about)
	maps.DeleteFunc(about, func(_, value string) bool { return value == "" })
	return about
}
