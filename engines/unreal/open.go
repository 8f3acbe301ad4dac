package unreal

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// retryPause is the time between looks at an editor that is starting, or changing mode.
const retryPause = 100 * time.Millisecond

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	if _, err := project(c.Project).name(); c.Project != "" && err != nil {
		return nil, err
	}
	address, err := c.address()
	if err != nil {
		return nil, err
	}
	pacer, _ := c.engine.pacers.LoadOrStore(address.Host, &endpoint.Pacer{})
	s := &Session{config: c, classOf: map[watchKey]string{}, declared: map[string][]string{}, client: &endpoint.Client{
		URL: address.String(), Pacer: pacer.(*endpoint.Pacer), PerMinute: c.CallsPerMinute,
		Token: func() (string, error) { return c.token(start.Conceal) },
	}}
	if start.Launcher != nil {
		err = s.launch(ctx, start.Launcher, address)
	} else if err = s.client.Connect(ctx); errors.Is(err, endpoint.ErrNoListener) {
		err = engines.Errorf(engines.CodeUnreachable, "no Unreal editor answers at %s", address).WithHint(switchOnHint)
	}
	if err == nil {
		err = s.survey(ctx)
	}
	if err == nil {
		err = s.followLog(ctx)
	}
	if err != nil {
		s.client.Close()
		return nil, err
	}
	return s, nil
}

const switchOnHint = "Open the project in the editor, and switch on Enable Native MCP Server in the plugin's project settings."

func (c *Config) token(conceal func(string)) (token string, err error) {
	if token = string(c.Token); token == "" {
		token, err = project(c.Project).token()
	}
	if token = strings.TrimSpace(token); token != "" {
		conceal(token)
	}
	if strings.ContainsFunc(token, unicode.IsControl) {
		return "", engines.Errorf(engines.CodeUnauthorized, "the capability token holds a line break or another control character").WithHint("Save it as one line of UTF-8.")
	}
	return token, err
}

func (s *Session) launch(ctx context.Context, launcher engines.Launcher, address *url.URL) error {
	if err := editor.Vacant(ctx, address); err != nil {
		return err
	}
	if _, err := launcher.Launch(ctx, engines.LaunchOptions{Env: map[string]string{"MCP_NATIVE_PORT": address.Port()}}); err != nil {
		return err
	}
	for refused := false; ; {
		err := s.client.Connect(ctx)
		switch {
		case engines.HasCode(err, engines.CodeUnauthorized) && !refused:
			refused = true // the token may have been written just after it was read
		case !errors.Is(err, endpoint.ErrNoListener) && ctx.Err() == nil:
			return err
		}
		if engines.Sleep(ctx, retryPause) != nil {
			return engines.Errorf(engines.CodeLaunch, "the editor never answered at %s", address).
				WithHint("Switch on Enable Native MCP Server in the plugin's project settings. If the editor is only slow, raise start_timeout.")
		}
	}
}
