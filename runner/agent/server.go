package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/coder/acp-go-sdk"

	"github.com/brewrun/brewrun/runner/loopback"
	"github.com/brewrun/brewrun/runner/mcp"
)

// RelayCommand is the subcommand of brewrun that must call Relay.
const RelayCommand = "agent-relay"

const (
	serverName    = "brewrun"
	urlVariable   = "BREWRUN_RELAY_URL"
	tokenVariable = "BREWRUN_RELAY_TOKEN"
)

// server offers one turn's tools, under a token of its own.
type server struct {
	*loopback.Server
	token string
}

// serve listens until the server is closed, and keeps relays until ctx ends.
func (t *turn) serve(ctx context.Context) (*server, error) {
	stage := t.driver.Game.Stage
	overHTTP, err := mcp.Handler(ctx, t.tools, stage.Version)
	if err != nil {
		return nil, err
	}
	s := &server{token: rand.Text()}
	stage.Mask.Add(s.token)
	s.Server, err = loopback.Serve("", loopback.WithToken(s.token, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if t.tools.reached.Store(true); r.URL.Path != "/relay" {
			overHTTP.ServeHTTP(w, r)
		} else if conn, buffered, err := http.NewResponseController(w).Hijack(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: mcp\r\n\r\n")
			_ = mcp.ServeStreams(ctx, t.tools, stage.Version, buffered, conn)
		}
	})))
	return s, err
}

// entry tells an agent how to connect. One that cannot use HTTP starts a relay.
func (s *server) entry(overHTTP bool) (acp.McpServer, error) {
	if overHTTP {
		headers := []acp.HttpHeader{{Name: "Authorization", Value: "Bearer " + s.token}}
		return acp.McpServer{Http: &acp.McpServerHttpInline{Type: "http", Name: serverName, Url: s.URL + "/mcp", Headers: headers}}, nil
	}
	self, err := os.Executable()
	env := []acp.EnvVariable{{Name: urlVariable, Value: s.URL + "/relay"}, {Name: tokenVariable, Value: s.token}}
	return acp.McpServer{Stdio: &acp.McpServerStdio{Name: serverName, Command: self, Args: []string{RelayCommand}, Env: env}}, err
}

// Relay joins an agent's MCP streams to the step that started the agent, until either hangs up.
func Relay(ctx context.Context, in io.Reader, out io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, os.Getenv(urlVariable), nil)
	if err != nil || !loopback.Is(request.URL.Host) {
		return errors.New("only an agent step starts this command")
	}
	request.Header = http.Header{"Authorization": {"Bearer " + os.Getenv(tokenVariable)}, "Connection": {"Upgrade"}, "Upgrade": {"mcp"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	stream, upgraded := response.Body.(io.ReadWriteCloser)
	if !upgraded {
		return fmt.Errorf("the agent step answered %s", response.Status)
	}
	defer context.AfterFunc(ctx, func() { _ = stream.Close() })()
	go func() {
		_, _ = io.Copy(stream, in)
		_ = stream.Close()
	}()
	_, _ = io.Copy(out, stream)
	return nil
}
