package unity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const (
	envPort  = "BREWRUN_UNITY_PORT"
	envToken = "BREWRUN_UNITY_TOKEN"
	// absentPatience is how long silence may be a reload, where no Editor is known to be there.
	absentPatience = 10 * time.Second
)

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	s, err := c.Connect(ctx, start)
	if err != nil {
		return nil, err
	}
	if start.Launcher == nil {
		err = s.console.Excusing("logged before this run: ", func() error { return s.console.catchUp(ctx) })
	} else {
		err = s.console.catchUp(ctx)
	}
	if err != nil {
		_ = s.Close(context.WithoutCancel(ctx))
		return nil, err
	}
	return s, nil
}

// Connect launches or finds the bridge, and learns which kind it is.
func (c *Config) Connect(ctx context.Context, start engines.Start) (_ *Session, err error) {
	o := &opener{project: project(c.Project), url: c.URL, token: string(c.Token), conceal: start.Conceal, Session: &Session{config: c, Client: &bridge.Client{}}}
	o.console = &console{session: o.Session}
	if err := o.project.check(); err != nil {
		return nil, err
	}
	switch {
	case start.Launcher != nil:
		err = o.launch(ctx, start.Launcher)
	case c.Dispatcher != "":
		address, _ := bridge.ParseURL(c.Dispatcher)
		if o.Client.Turn, err = bridge.TakeTurn(ctx, address, start.Conceal); err == nil {
			o.url = cmp.Or(o.url, o.Client.Turn.EditorURL)
		}
	}
	if err == nil {
		err = o.await(ctx)
	}
	if err != nil {
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = o.Close(leaving)
		return nil, err
	}
	return o.Session, nil
}

type opener struct {
	*Session
	project    project
	url, token string
	conceal    func(string)
}

func (o *opener) launch(ctx context.Context, launcher engines.Launcher) error {
	port := engines.PortPlaceholder
	if fixed, err := editor.ParseURL(o.url, bridge.DefaultURL); err == nil {
		if err := editor.Vacant(ctx, fixed); err != nil {
			return err
		}
		port = fixed.Port()
	}
	process, err := launcher.Launch(ctx, engines.LaunchOptions{Env: map[string]string{envPort: port, envToken: engines.TokenPlaceholder}})
	if err == nil {
		o.launched, o.token = true, process.Token()
		o.url = cmp.Or(o.url, fmt.Sprintf("http://127.0.0.1:%d", process.Port()))
	}
	return err
}

func (o *opener) await(ctx context.Context) error {
	began, asked := time.Now(), false
	defer func() {
		if asked {
			o.project.withdraw()
		}
	}()
	for {
		err := o.greet(ctx)
		if _, absent := errors.AsType[*bridge.Break](err); !absent {
			return err
		}
		if !asked && o.project != "" {
			if err := o.project.switchOn(); err != nil {
				return engines.Errorf(engines.CodeUnreachable, "could not switch the bridge on: %w", err)
			}
			asked = true
		}
		if !bridge.Pause(ctx) || !o.launched && !o.project.isOpen() && time.Since(began) > absentPatience {
			return o.silence()
		}
	}
}

func (o *opener) silence() error {
	failure := engines.Errorf(engines.CodeUnreachable, "no Unity bridge answers at %s", o.Client.URL)
	switch {
	case o.launched:
		failure.Code = engines.CodeLaunch
		return failure.WithHint("A player must be a development build with brewrun's package. An Editor with Gamebrew needs url and project. If it is only slow, raise start_timeout.")
	case o.project != "":
		return failure.WithHint("Open the project in Unity, with brewrun's package or Gamebrew installed.")
	}
	return failure.WithHint("Start the bridge from Unity's Tools menu, or set project so that brewrun can.")
}

// greet reads the project each time, since a bridge announces itself only as it starts.
func (o *opener) greet(ctx context.Context) (err error) {
	announced := o.project.announcement()
	if o.Client.URL, err = bridge.ParseURL(cmp.Or(o.url, announced.URL, bridge.DefaultURL)); err != nil {
		return engines.Errorf(engines.CodeUnreachable, "the bridge's address is unusable: %w", err)
	}
	if o.Client.Token = cmp.Or(o.token, announced.Token); o.Client.Token != "" {
		o.conceal(o.Client.Token)
	}
	var hello Hello
	switch err = o.Client.Once(ctx, "bridge.hello", nil, &hello); {
	case engines.HasCode(err, engines.CodeUnsupported):
		return nil
	case engines.HasCode(err, engines.CodeUnreachable) && o.project.announcement() != announced:
		return o.greet(ctx)
	case err != nil:
		return err
	case hello.Editor && !o.project.isOpenIn(hello.Project):
		return engines.Errorf(engines.CodeUnreachable, "the Editor at %s has %s open, not %s", o.Client.URL, hello.Project, o.project).
			WithHint("Give each project its own port in ProjectSettings/Brewrun.json.")
	}
	o.Hello = &hello
	return nil
}
