package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
)

const connectionHeader = "Brewrun-Connection"

// The host is on this machine, so no proxy is asked.
var direct = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}}

// Client is a host.Toolbox whose host is another process.
type Client struct {
	Address
	Identity host.Identity

	connection string
}

// post sends a request, and passes on each line of the answer until take reports that it was the last.
func (c *Client) post(ctx context.Context, route string, body any, take func(line message) (last bool)) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	query := url.Values{"name": {c.Identity.Name}, "role": {c.Identity.Role}, "seat": {c.Identity.Seat}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/api/"+route+"?"+query.Encode(), bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set(connectionHeader, c.connection)
	response, err := direct.Do(request)
	if err != nil {
		return c.lost(ctx, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return engines.Errorf(engines.CodeUnreachable, "the host at %s answered %s", c.URL, response.Status).WithHint("Check %s and %s.", hostVariable, TokenVariable)
	}
	for lines := json.NewDecoder(response.Body); ; {
		var line message
		lines.UseNumber()
		if err := lines.Decode(&line); err != nil {
			return c.lost(ctx, err)
		}
		if failure := line.Error; failure != nil {
			return engines.Errorf(engines.Code(failure.Code), "%s", failure.Message).WithHint("%s", failure.Hint)
		}
		if take(line) {
			_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
			return nil
		}
	}
}

func (c *Client) lost(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return runner.Interruption(ctx)
	}
	return engines.Errorf(engines.CodeUnreachable, "lost the host at %s: %w", c.URL, cause).WithHint("A step that was sent may have been played.")
}

// Connect makes the client an agent of its own, whose turns end when ctx or this process does.
func (c *Client) Connect(ctx context.Context) error {
	connected, ended, stream := make(chan string, 1), make(chan error, 1), *c
	go func() {
		ended <- stream.post(ctx, "connect", nil, func(line message) bool {
			connected <- line.Connection
			return false
		})
	}()
	select {
	case c.connection = <-connected:
		return nil
	case err := <-ended:
		return err
	}
}

// Menu implements host.Toolbox.
func (c *Client) Menu(ctx context.Context) (menu host.Menu, err error) {
	err = c.post(ctx, "menu", nil, func(line message) bool {
		if line.Menu != nil {
			menu = *line.Menu
		}
		return true
	})
	return menu, err
}

// Call implements host.Toolbox.
func (c *Client) Call(ctx context.Context, request host.Request) (reply host.Reply) {
	err := c.post(ctx, "call/"+url.PathEscape(request.Tool), request.Args, func(line message) bool {
		switch {
		case line.Queued && request.Queued != nil:
			request.Queued()
		case line.Progress != "" && request.Progress != nil:
			request.Progress(line.Progress)
		case line.Reply != nil:
			reply = *line.Reply
		}
		return line.Reply != nil
	})
	if err != nil {
		return host.Failed(engines.AsError(err, engines.CodeInternal))
	}
	return reply
}

// Play has the host play a campaign, and returns the folder of its results.
func (c *Client) Play(ctx context.Context, run host.Run, sink reporters.Sink) (dir string, err error) {
	err = c.post(ctx, "run", run, func(line message) bool {
		if dir = line.Results; line.Event != nil {
			sink.Emit(*line.Event)
		}
		return dir != ""
	})
	return dir, err
}
