// Package loopback serves HTTP to this machine alone, and only to those who have the token.
package loopback

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Server is a listening HTTP server.
type Server struct {
	// URL has no slash at its end.
	URL    string
	server *http.Server
}

// Serve listens on an address such as "127.0.0.1:8790", ":8790" or "8790"; an
// empty one picks a port. It refuses requests with a foreign Host or Origin.
func Serve(address string, handler http.Handler) (*Server, error) {
	if !strings.Contains(address, ":") {
		address = ":" + cmp.Or(address, "0")
	}
	host, port, err := net.SplitHostPort(address)
	if host = cmp.Or(host, "127.0.0.1"); err != nil || !Is(host) {
		return nil, engines.Errorf(engines.CodeBadArguments, "%q is not a loopback address such as 127.0.0.1:8790", address).
			WithHint("To reach it from another machine, use a tunnel such as ssh -L.")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, engines.Errorf(engines.CodeLaunch, "cannot listen: %w", errors.Unwrap(err))
	}
	server := &http.Server{Handler: local(handler), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return &Server{URL: fmt.Sprintf("http://%s", listener.Addr()), server: server}, nil
}

// Close stops listening and drops every connection.
func (s *Server) Close() { _ = s.server.Close() }

// Is reports whether a host name or address, with or without a port, is this machine's own.
func Is(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// local keeps web pages out: a rebound name shows in Host, and another site in Origin.
func local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !Is(r.Host):
			http.Error(w, "foreign Host", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "foreign Origin", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// WithToken refuses requests that lack the bearer token.
func WithToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if token == "" || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
