package endpoint

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/brewrun/brewrun/engines/editor"
)

// The plugin serves one request a connection. There is no proxy, so a token stays on loopback.
var transport = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

// ParseURL checks an endpoint's address, and returns it as http://HOST:PORT/mcp, the only spelling that the plugin serves.
func ParseURL(text string) (*url.URL, error) {
	return editor.ParseURL(text, "http://127.0.0.1:3000/mcp")
}

// An exchange's status is HTTP's, or one of these. The MCP client's errors do not carry it.
const (
	statusUnsent = iota
	statusNoListener
	statusUnanswered
	statusTooLarge
)

type statusKey struct{}

func withStatus(ctx context.Context) (context.Context, *atomic.Int32) {
	status := &atomic.Int32{}
	return context.WithValue(ctx, statusKey{}, status), status
}

// tokenTransport adds the capability token, and records each request's status.
type tokenTransport string

func (token tokenTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("X-MCP-Capability-Token", string(token))
	}
	response, err := transport.RoundTrip(request)
	if status, ok := request.Context().Value(statusKey{}).(*atomic.Int32); ok {
		switch {
		case err == nil:
			status.Store(int32(response.StatusCode))
			response.Body = limitedBody{http.MaxBytesReader(nil, response.Body, MaxReply), status}
		case editor.Unsent(err):
			status.Store(statusNoListener)
		default:
			status.Store(statusUnanswered)
		}
	}
	return response, err
}

type limitedBody struct {
	io.ReadCloser
	status *atomic.Int32
}

func (b limitedBody) Read(data []byte) (int, error) {
	n, err := b.ReadCloser.Read(data)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		b.status.Store(statusTooLarge)
	}
	return n, err
}

func httpClient(token string) *http.Client {
	return &http.Client{Transport: tokenTransport(token), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
