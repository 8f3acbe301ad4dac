package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
)

// The plugin serves one request a connection. There is no proxy, so a token stays on loopback.
var transport = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

// ParseURL checks an endpoint's address, and returns it as http://HOST:PORT/mcp, the only spelling that the plugin serves.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" || parsed.Port() == "" || parsed.User != nil ||
		strings.TrimSuffix(strings.TrimSuffix(parsed.RequestURI(), "/"), "/mcp") != "" {
		return nil, fmt.Errorf("%q is not an address such as http://127.0.0.1:3000/mcp", text)
	}
	host := strings.Replace(strings.ToLower(parsed.Hostname()), "localhost", "127.0.0.1", 1)
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%q is not on this machine; forward its port to 127.0.0.1", text)
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, parsed.Port()), Path: "/mcp"}, nil
}

// An exchange's status is HTTP's, or one of these. The MCP client's errors do not carry it.
const (
	statusUnsent = iota
	statusNoListener
	statusUnanswered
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
		switch failure, _ := errors.AsType[*net.OpError](err); {
		case err == nil:
			status.Store(int32(response.StatusCode))
		case failure != nil && failure.Op == "dial":
			status.Store(statusNoListener)
		default:
			status.Store(statusUnanswered)
		}
	}
	return response, err
}

func httpClient(token string) *http.Client {
	return &http.Client{Transport: tokenTransport(token), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
