// Package gabs turns the config.json of GABS, the Game Agent Bridge Server, into game blocks.
package gabs

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/brewrun/brewrun/engines"
)

const maxBytes = 16 << 20

// others holds the keys that have no field.
type others = map[string]jsontext.Value

type config struct {
	Version  string
	Games    map[string]game
	Timeouts struct {
		Startup struct{ GABPConnectSeconds int }
	}
	Others others `json:",inline"`
}

// surroundings is what a game, a profile and a hook can each set.
type surroundings struct {
	Args       []string
	Env        map[string]string
	UnsetEnv   []string
	WorkingDir string
}

type game struct {
	surroundings
	ID, Name, Description string
	LaunchMode, Target    string
	StopProcessName       string
	DefaultProfile        string
	Profiles              map[string]profile
	LaunchInputs          map[string]input
	Lifecycle             map[string]*hook
	Others                others `json:",inline"`
}

type profile struct {
	surroundings
	Description string
	Lifecycle   map[string]*hook
	Others      others `json:",inline"`
}

type input struct {
	Description, Type, Pattern  string
	Enum, Profiles, Args        []string
	Minimum, Maximum, MaxLength *int64
	Env                         map[string]string
	Others                      others `json:",inline"`
}

type hook struct {
	surroundings
	Command                              string
	TimeoutSeconds, VerifyTimeoutSeconds int
	RunningExitCodes, StoppedExitCodes   []int
	Others                               others `json:",inline"`
}

func read(path string) (parsed config, err error) {
	data, err := engines.ReadText(path, maxBytes)
	switch {
	case err != nil:
		return parsed, err
	case bytes.IndexByte(data, 0) >= 0:
		return parsed, fmt.Errorf("%s is not text, or is UTF-16 with no byte-order mark; save it as UTF-8", path)
	}
	// Unlike the standard library's, this decoder refuses a repeated key.
	err = json.Unmarshal(data, &parsed, json.MatchCaseInsensitiveNames(true))
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return parsed, fmt.Errorf("%s:%d: not valid JSON at %q: %w", path, line(bad.ByteOffset), bad.JSONPointer, bad.Err)
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return parsed, fmt.Errorf("%s:%d: %q has a value of the wrong type", path, line(bad.ByteOffset), bad.JSONPointer)
	}
	return parsed, err
}
