package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
)

// DefaultURL is where Gamebrew always listens, and brewrun's package unless told otherwise.
const DefaultURL = "http://127.0.0.1:8787"

// MaxReply limits one answer, an inline PNG included.
const MaxReply = 96 << 20

// It follows no redirect and uses no proxy, so that a token stays on loopback.
var transport = &http.Transport{MaxIdleConnsPerHost: 8, IdleConnTimeout: 4 * time.Second, DisableCompression: true}

// ParseURL checks a bridge's or dispatcher's address, and returns it as http://HOST:PORT.
func ParseURL(text string) (string, error) {
	address, err := editor.ParseURL(text, DefaultURL)
	if err != nil {
		return "", err
	}
	return address.String(), nil
}

// Break is a request that met a reload, or no bridge at all.
type Break struct {
	MayHaveRun bool
	cause      string
}

func (b *Break) Error() string { return b.cause }

// Response is an HTTP answer.
type Response struct {
	Status int
	Body   []byte
}

// Post sends a value as JSON.
func Post(ctx context.Context, address, token string, value any) (Response, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return Response{}, engines.Errorf(engines.CodeBadArguments, "the arguments are not JSON: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return Send(request)
}

// Send makes one request.
func Send(request *http.Request) (Response, error) {
	var body []byte
	response, err := transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, MaxReply+1))
	}
	switch {
	case len(body) > MaxReply:
		return Response{}, engines.Errorf(engines.CodeLimit, "the bridge's reply is over %d MiB", MaxReply>>20)
	case err == nil:
		return Response{response.StatusCode, body}, nil
	case editor.Unsent(err):
		return Response{}, &Break{cause: err.Error()}
	case request.Context().Err() != nil:
		return Response{}, request.Context().Err()
	}
	return Response{}, &Break{MayHaveRun: true, cause: err.Error()}
}

func (r Response) envelope() (reply Reply, err error) {
	if len(bytes.TrimSpace(r.Body)) == 0 && (r.Status == http.StatusOK || r.Status >= http.StatusInternalServerError) {
		return reply, &Break{MayHaveRun: true, cause: fmt.Sprintf("an empty reply (HTTP %d)", r.Status)}
	}
	if engines.Unmarshal(r.Body, &reply) != nil || reply.OK == nil {
		return Reply{}, engines.Errorf(engines.CodeProtocol, "this is not a Unity bridge's reply (HTTP %d): %.120q", r.Status, r.Body)
	}
	// This is how Gamebrew answers a request that a reload took out of its queue.
	dropped := reply.Code == "" && strings.TrimSuffix(reply.Error, ".") == "Object reference not set to an instance of an object" &&
		r.Status == http.StatusInternalServerError
	switch {
	case reply.Code == "reloading":
		return Reply{}, &Break{cause: reply.Error}
	case reply.Code == "interrupted", reply.Retryable, dropped, strings.HasPrefix(reply.Error, "Invalid JSON from Editor bridge"),
		r.Status == http.StatusInternalServerError && reply.Error == "terminated":
		return Reply{}, &Break{MayHaveRun: true, cause: reply.Error}
	}
	return reply, nil
}
