package wire

import (
	"encoding/json"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/brewrun/brewrun/engines"
)

// Version is the `v` of every message.
const Version = "gabp/1"

// Message types.
const (
	TypeRequest  = "request"
	TypeResponse = "response"
	TypeEvent    = "event"
)

// Name is the form of the names of methods, tools and channels.
var Name = regexp.MustCompile(`^[a-z][a-z0-9_-]*(/[a-z][a-z0-9_-]*)+$`)

// Envelope is any message, with T for the parts that vary.
type Envelope[T any] struct {
	V       string `json:"v"`
	ID      string `json:"id"`
	Type    string `json:"type"`
	Method  string `json:"method,omitempty"`
	Params  T      `json:"params,omitempty"`
	Result  T      `json:"result,omitempty"`
	Error   *Error `json:"error,omitempty"`
	Channel string `json:"channel,omitempty"`
	Seq     int    `json:"seq,omitempty"`
	Payload T      `json:"payload,omitempty"`
}

// Message is an envelope that was received.
type Message = Envelope[json.RawMessage]

// Outgoing is an envelope to send.
type Outgoing = Envelope[any]

// Encode returns the JSON of a message.
func Encode(message Outgoing) ([]byte, error) {
	message.V = Version
	return json.Marshal(message)
}

// Decode reads a body as real bridges write them: extra keys and a null beside
// the result or the error are let through.
func Decode(body []byte) (Message, error) {
	var message Message
	if !utf8.Valid(body) {
		return Message{}, malformed("the body is not UTF-8")
	}
	if err := engines.Unmarshal(body, &message); err != nil {
		return Message{}, malformed("the body is not a JSON message (%v): %.80q", err, body)
	}
	if message.V != Version {
		return Message{}, malformed("the message has version %.40q, not %q", message.V, Version)
	}
	return message, nil
}

// Error is a bridge's refusal.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// Errorf builds an Error.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return fmt.Sprintf("%s (error %d)", e.Message, e.Code) }

// Error codes of the specification.
const (
	CodeParse            = -32700
	CodeInvalidRequest   = -32600
	CodeMethodNotFound   = -32601
	CodeInvalidParams    = -32602
	CodeInternal         = -32603
	CodeAuthRequired     = -32100
	CodeAuthFailed       = -32101
	CodeVersionMismatch  = -32200
	CodeResourceNotFound = -32300
	CodeToolNotFound     = -32400
	CodeToolFailed       = -32402
)

// Lib.GAB's own codes for some of those.
const (
	LibGABAuthFailed   = -31000
	LibGABAuthRequired = -31001
	LibGABToolNotFound = -31002
)

// CodeNoSuchTarget is the playtest profile's code for a target that is not in the game.
const CodeNoSuchTarget = 404
