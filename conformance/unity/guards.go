package unity

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/brewrun/brewrun/conformance"
)

const ping = `{"command":"ping"}`

// refuses is a check that a harmless request is turned away, and that the bridge outlives it.
func refuses(id, description string, alter func(*http.Request)) check {
	return check{ID: id, Level: conformance.Should, Description: description, Run: func(ctx context.Context, s *Subject) error {
		a, after := s.send(ctx, ping, alter), s.send(ctx, ping, nil)
		return cmp.Or(a.expect(!a.succeeded(), "a refusal"), after.expect(after.succeeded(), "the bridge to carry on"))
	}}
}

var guardChecks = []check{
	refuses("G01", "a request with no token is refused", func(r *http.Request) { r.Header.Del("Authorization") }),
	refuses("G02", "a wrong token is refused", func(r *http.Request) { r.Header.Set("Authorization", "Bearer wrong") }),
	refuses("G03", "a request from a web page is refused", func(r *http.Request) { r.Header.Set("Origin", "http://page.invalid") }),
	refuses("G04", "a request for another host is refused", func(r *http.Request) { r.Host = "page.invalid" }),
	refuses("G05", "a body of 6 MiB is refused", func(r *http.Request) {
		body := ping + strings.Repeat(" ", 6<<20)
		r.Body, r.GetBody, r.ContentLength = io.NopCloser(strings.NewReader(body)), nil, int64(len(body))
	}),
}
