package gabp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	s := &session{config: c, inbox: newInbox(), judged: map[string]progress{}, removePipe: func() {}}
	reach := s.attach
	if start.Launcher != nil {
		reach = s.launch
	}
	stream, err := reach(ctx, start)
	if err == nil {
		err = s.join(ctx, stream)
	}
	if err == nil {
		err = s.prepare(ctx)
	}
	if err != nil {
		_ = s.Close(ctx)
		return nil, s.notStarted(err)
	}
	return s, nil
}

func (s *session) launch(ctx context.Context, start engines.Start) (stream io.ReadWriteCloser, err error) {
	transport := cmp.Or(s.config.Transport, wire.TransportTCP)
	options := engines.LaunchOptions{Env: map[string]string{wire.EnvTransport: transport}, Stdio: transport == wire.TransportStdio}
	if transport == wire.TransportPipe {
		address, remove, err := client.NewPipe()
		if err != nil {
			return nil, err
		}
		s.address, s.removePipe, options.Env[wire.EnvPipe] = address, remove, address.Name
	}
	process, err := start.Launcher.Launch(ctx, options)
	if err != nil {
		return nil, err
	}
	s.process, s.token = process, process.Token()
	switch transport {
	case wire.TransportStdio:
		return process.Stdio(), nil
	case wire.TransportTCP:
		s.address = client.Loopback(process.Port())
	}
	stream, err = client.Await(ctx, s.address, process.Exited())
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, engines.Errorf(engines.CodeLaunch, "the game never listened on %s: %w", s.address, err).
			WithHint("Its bridge must read %s and %s from the environment.", wire.EnvPort, wire.EnvToken)
	}
	return stream, err
}

func (s *session) attach(ctx context.Context, start engines.Start) (stream io.ReadWriteCloser, err error) {
	if s.address, err = client.ParseAddress(s.config.Address); err != nil {
		return nil, err
	}
	if s.token, err = s.config.readToken(); err != nil {
		return nil, err
	}
	start.Conceal(s.token)
	if stream, err = client.Dial(ctx, s.address); err != nil {
		return nil, engines.Errorf(engines.CodeUnreachable, "nothing answers at %s: %w", s.address, err).
			WithHint("Start the game with its bridge enabled, or give it a launch block.")
	}
	return stream, nil
}

func (c *Config) readToken() (string, error) {
	if c.TokenFile == "" {
		return string(c.Token), nil
	}
	data, err := os.ReadFile(string(c.TokenFile))
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil {
		return "", engines.Errorf(engines.CodeUnreachable, "cannot read token_file: %w", err)
	}
	pattern, err := regexp.Compile(cmp.Or(c.TokenPattern, `\A\s*(\S+)\s*\z`))
	if err != nil {
		return "", err
	}
	matches := pattern.FindAllSubmatch(data, -1)
	if len(matches) == 0 {
		return "", engines.Errorf(engines.CodeUnreachable, "there is no token in %s", c.TokenFile).
			WithHint("The file must hold only the token, or a line that token_pattern matches.")
	}
	return strings.TrimSpace(string(matches[len(matches)-1][1])), nil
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
