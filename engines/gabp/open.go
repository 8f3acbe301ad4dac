package gabp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	s := &session{config: c, inbox: newInbox(), removePipe: func() {}}
	var err error
	if c.Address != "" {
		s.address, err = client.ParseAddress(c.Address)
	}
	if err == nil && start.Launcher != nil {
		err = s.launch(ctx, start.Launcher)
	}
	if err == nil {
		err = s.connect(ctx, start.Conceal)
	}
	if err == nil {
		err = s.prepare(ctx)
	}
	if err != nil {
		_ = s.Close(ctx)
		return nil, s.notStarted(err)
	}
	s.acted = time.Now()
	return s, nil
}

func (s *session) launch(ctx context.Context, launcher engines.Launcher) error {
	transport := cmp.Or(s.config.Transport, wire.TransportTCP)
	options := engines.LaunchOptions{Env: map[string]string{}, Stdio: transport == wire.TransportStdio}
	if transport != wire.TransportTCP {
		options.Env[wire.EnvTransport] = transport
	}
	if transport == wire.TransportPipe {
		address, remove, err := client.NewPipe()
		if err != nil {
			return err
		}
		s.address, s.removePipe, options.Env[wire.EnvPipe] = address, remove, address.Name
	}
	process, err := launcher.Launch(ctx, options)
	if err != nil {
		return err
	}
	s.process, s.token = process, process.Token()
	if transport == wire.TransportTCP && s.address.Name == "" {
		s.address = client.Loopback(process.Port())
	}
	return nil
}

// connect tries again while a launched game's log may still hold no token, or its last launch's.
func (s *session) connect(ctx context.Context, conceal func(string)) error {
	for {
		stream, err := s.dial(ctx)
		if err != nil {
			return err
		}
		token, err := s.config.readToken()
		if token != "" {
			s.token = token
			conceal(token)
		}
		if err == nil {
			err = s.join(ctx, stream)
		}
		if err == nil {
			return nil
		}
		_ = stream.Close()
		if s.process == nil || s.config.TokenFile == "" || s.address.Name == "" || engines.AsError(err, "").Code != engines.CodeUnreachable {
			return err
		}
		if engines.Sleep(ctx, 100*time.Millisecond) != nil {
			return err
		}
	}
}

func (s *session) dial(ctx context.Context) (io.ReadWriteCloser, error) {
	if s.process == nil {
		stream, err := client.Dial(ctx, s.address)
		if err != nil {
			return nil, engines.Errorf(engines.CodeUnreachable, "nothing answers at %s: %w", s.address, err).
				WithHint("Start the game with its bridge enabled, or give it a launch block.")
		}
		return stream, nil
	}
	if s.address.Name == "" {
		return s.process.Stdio(), nil
	}
	stream, err := client.Await(ctx, s.address, s.process.Exited())
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, engines.Errorf(engines.CodeLaunch, "the game did not listen on %s within its start_timeout", s.address).
			WithHint("Its bridge must read %s and %s from the environment, or the game block must give its address.", wire.EnvPort, wire.EnvToken)
	}
	return stream, err
}

// join makes a stream the main connection: it says hello and subscribes.
func (s *session) join(ctx context.Context, stream io.ReadWriteCloser) error {
	conn := client.New(stream, s.inbox.receive)
	s.main.Store(conn)
	s.inbox.forget()
	s.caughtUp = false
	welcome, err := conn.Hello(ctx, s.token)
	if refusal, refused := errors.AsType[*wire.Error](err); refused {
		return engines.Errorf(engines.CodeUnreachable, "the bridge refused the hello: %v", refusal).
			WithHint("Check the token. A launched game must take it from %s.", wire.EnvToken)
	}
	if err != nil {
		return s.explain(ctx, wire.MethodHello, err)
	}
	s.welcome = welcome
	return s.subscribe(ctx)
}

func (s *session) subscribe(ctx context.Context) error {
	offered := s.welcome.Capabilities.Events
	channels := slices.Clone(s.config.Events)
	for _, channel := range offered {
		if s.config.Events == nil || channel == wire.ChannelChanged || isAttention(channel) {
			channels = append(channels, channel)
		}
	}
	slices.Sort(channels)
	var result struct{ Subscribed []string }
	if len(channels) > 0 && s.offers(wire.MethodSubscribe) {
		if err := s.ask(ctx, wire.MethodSubscribe, wire.Channels{Channels: slices.Compact(channels)}, &result); err != nil {
			return err
		}
	}
	for _, wanted := range s.config.Events {
		if !slices.Contains(result.Subscribed, wanted) {
			return engines.Errorf(engines.CodeUnsupported, "the bridge has no event channel %q", wanted).
				WithHint("%s", engines.DidYouMean(wanted, offered))
		}
	}
	s.pushes = slices.Contains(result.Subscribed, wire.ChannelChanged)
	s.pushesAttention = s.pushes && slices.Contains(result.Subscribed, wire.ChannelAttentionOpened) &&
		slices.Contains(result.Subscribed, wire.ChannelAttentionUpdated)
	return nil
}

// prepare learns the tools and seeds the game.
func (s *session) prepare(ctx context.Context) error {
	if err := s.listTools(ctx); err != nil {
		return err
	}
	if s.config.PingTool != "" {
		if _, err := s.tool(ctx, s.config.PingTool); err != nil {
			return err
		}
	}
	if s.config.Seed == nil {
		return nil
	}
	return s.Restart(ctx, s.config.Seed)
}

// notStarted turns a failure of the opening into one that blames no scenario.
func (s *session) notStarted(err error) error {
	failure := engines.AsError(err, engines.CodeLaunch)
	if errors.Is(err, client.ErrExited) || failure.Code == engines.CodeCrashed {
		failure = engines.Errorf(engines.CodeLaunch, "the game exited before its bridge was ready")
	}
	if !failure.Code.Inconclusive() {
		failure.Code = engines.CodeUnreachable
	}
	if s.process != nil && failure.Detail == "" {
		failure.Detail = s.process.LogTail()
	}
	return failure
}
