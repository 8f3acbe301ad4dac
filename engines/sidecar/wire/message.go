package wire

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Protocol is the version spoken.
const Protocol = 1

// MaxInteger is the largest that JavaScript holds exactly.
const MaxInteger = 1<<53 - 1

// Codes that end a connection.
const (
	TooLarge        = "too_large"
	BadFrame        = "bad_frame"
	Timeout         = "timeout"
	InvalidManifest = "invalid_manifest"
	OutOfTurn       = "protocol"
)

// Codes that fail one call or request.
const (
	UnknownMethod   = "unknown_method"
	UnknownSession  = "unknown_session"
	Invalid         = "invalid"
	EngineError     = "engine_error"
	Over            = "over"
	Paused          = "paused"
	ModeUnavailable = "mode_unavailable"
	Internal        = "internal"
	BadResult       = "bad_result"
)

// Hooks are the optional calls that an engine may declare.
var Hooks = []string{"matchData", "debugView", "observerView", "end", "forfeit", "rank", "clone", "signalLimits"}

// Error is a failure with one of the protocol's codes.
type Error struct {
	Code    string
	Message string
}

// Errorf builds an Error.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%s)", e.Message, e.Code) }

// CodeOf is the code of the Error inside err, or empty.
func CodeOf(err error) string {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return ""
}

// Raw is JSON as it was received.
type Raw = jsontext.Value

// Object is a JSON object to send.
type Object = map[string]any

// Message is a line's members, undecoded, since a member of the wrong type has its own error code.
type Message map[string]Raw

// Parse reads a line that must be one UTF-8 JSON object.
func Parse(line []byte) (Message, error) {
	if !utf8.Valid(line) {
		return nil, Errorf(BadFrame, "a line is not UTF-8")
	}
	var message Message
	if err := json.Unmarshal(line, &message, lenient); err != nil || message == nil {
		return nil, Errorf(BadFrame, "a line is not a JSON object: %.60q", line)
	}
	return message, nil
}

// Text is a string member, or empty.
func (m Message) Text(name string) string { return Text(m[name]) }

// Text is a JSON string's value, or empty.
func Text(value Raw) string {
	if value.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value)
	return string(text)
}

// Integer reads a safe integer, however it is spelt.
func Integer(value Raw) (int, bool) {
	number, err := strconv.ParseFloat(string(value), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > MaxInteger {
		return 0, false
	}
	return int(number), true
}

// ID is the message's id, or 0 if it has no valid one.
func (m Message) ID() int {
	id, _ := Integer(m["id"])
	return max(id, 0)
}

// List reads an array.
func List(value Raw) (items []Raw, ok bool) {
	ok = value.Kind() == '[' && json.Unmarshal(value, &items, lenient) == nil
	return items, ok
}

// Data is a result's data, where absent means null.
func (m Message) Data() Raw {
	if data := m["data"]; data != nil {
		return data
	}
	return Raw("null")
}

// Call is what a host asks of an engine.
type Call struct {
	Op      string `json:"op"`
	ID      int    `json:"id"`
	Session string `json:"session"`
	Method  string `json:"method"`
	Args    []any  `json:"args"`
}

// NewCall builds a call.
func NewCall(id int, session, method string, args ...any) Call {
	return Call{Op: "call", ID: id, Session: session, Method: method, Args: args}
}

type success struct {
	Op   string `json:"op"`
	ID   int    `json:"id"`
	OK   bool   `json:"ok"`
	Data any    `json:"data"`
}

// Result answers a call or a request with data, or else with err.
func Result(id int, data any, err error) any {
	if err == nil {
		return success{Op: "result", ID: id, OK: true, Data: data}
	}
	failure, known := errors.AsType[*Error](err)
	if !known {
		failure = &Error{Code: EngineError, Message: err.Error()}
	}
	return Object{"op": "result", "id": id, "ok": false, "code": failure.Code, "message": fmt.Sprintf("%.200s", failure.Message)}
}

// Push builds a push.
func Push(session, kind string, data any) Object {
	return Object{"op": "push", "session": session, "kind": kind, "data": data}
}

// Fatal is the last message of a connection that broke a rule.
func Fatal(cause *Error) Object {
	return Object{"op": "error", "code": cause.Code, "message": fmt.Sprintf("%.200s", cause.Message)}
}
