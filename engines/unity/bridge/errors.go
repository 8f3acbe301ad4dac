package bridge

import (
	"regexp"

	"github.com/brewrun/brewrun/engines"
)

// Codes that only Unity games give.
const (
	CodeOutcomeUnknown              = engines.CodeOutcomeUnknown
	CodeCompile        engines.Code = "compile-failed"
)

// kinds maps the package's codes, and failing those Gamebrew's wording, to brewrun's. The first match wins.
var kinds = []struct {
	wire    string
	wording *regexp.Regexp
	code    engines.Code
	hint    string
}{
	{"not-playing", regexp.MustCompile(`must be in Play Mode`), engines.CodeNotPlaying, "Add a play {} step first, or put one in the game's reset block."},
	{"unknown-command", regexp.MustCompile(`^unknown command: |not wired in the generic core`), engines.CodeUnsupported, ""},
	{"not-found", regexp.MustCompile(`not found: |not found at path: |^no live instance of |has no component of type|^unknown component type: `), engines.CodeNoSuchTarget,
		"A path starts at a root object, such as Props/Chest, and case matters."},
	{"no-member", regexp.MustCompile(`^unknown field '|not found on`), engines.CodeUnknownField, ""},
	{"no-seam", regexp.MustCompile(`No Bridge(Locomotor|CameraRig)`), engines.CodeRejected, "The scene needs a player that the bridge can drive."},
	{"compile-failed", regexp.MustCompile(`^Script compilation failed`), CodeCompile, ""},
	{"no-path", regexp.MustCompile(`NavMesh`), engines.CodeNotArrived, ""},
	{"frozen", regexp.MustCompile(`^MainThreadDispatcher.Run timed out`), engines.CodeFrozen, ""},
	{"bad-arguments", regexp.MustCompile(`(is|are) required`), engines.CodeBadArguments, ""},
	{"ambiguous", nil, engines.CodeAmbiguousTarget, ""},
	{"unavailable", nil, engines.CodeChoiceUnavailable, ""},
	{"unsupported", nil, engines.CodeUnsupported, ""},
	{"exception", nil, engines.CodeGameError, ""},
	{"unauthorized", nil, engines.CodeUnreachable, "Set project to the folder that this Editor has open, or set token. Gamebrew's dispatcher needs the token switched off."},
}

func refusal(verb string, reply Reply) *engines.Error {
	failure := engines.Errorf(engines.CodeRejected, "%s: %s", verb, reply.Error)
	failure.Detail = reply.Stack
	for _, kind := range kinds {
		if reply.Code == kind.wire || reply.Code == "" && kind.wording != nil && kind.wording.MatchString(reply.Error) {
			failure.Code, failure.Hint = kind.code, kind.hint
			break
		}
	}
	return failure
}

// Is reports whether the error has this code.
func Is(err error, code engines.Code) bool {
	return engines.HasCode(err, code)
}
