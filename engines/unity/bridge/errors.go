package bridge

import (
	"regexp"

	"github.com/brewrun/brewrun/engines"
)

// CodeCompile is a project whose scripts do not compile.
const CodeCompile engines.Code = "compile-failed"

// kinds maps the package's codes, and failing those Gamebrew's wording, to brewrun's. The first match wins.
var kinds = []struct {
	wire    string
	wording string
	code    engines.Code
	hint    string
}{
	{"not-playing", `must be in Play Mode`, engines.CodeNotPlaying, "Add a play {} step first, or put one in the game's reset block."},
	{"unknown-command", `^unknown command: |not wired in the generic core`, engines.CodeUnsupported, ""},
	{"not-found", `not found: |not found at path: |^no live instance of |has no component of type|^unknown component type: `, engines.CodeNoSuchTarget,
		"A path starts at a root object, such as Props/Chest, and case matters."},
	{"no-member", `^unknown field '|not found on`, engines.CodeUnknownField, ""},
	{"no-seam", `No Bridge(Locomotor|CameraRig)`, engines.CodeRejected, "The scene needs a player that the bridge can drive."},
	{"compile-failed", `^Script compilation failed`, CodeCompile, ""},
	{"no-path", `NavMesh`, engines.CodeNotArrived, ""},
	{"frozen", `^MainThreadDispatcher.Run timed out`, engines.CodeFrozen, ""},
	{"bad-arguments", `(is|are) required`, engines.CodeBadArguments, ""},
	{"ambiguous", "", engines.CodeAmbiguousTarget, ""},
	{"unavailable", "", engines.CodeChoiceUnavailable, ""},
	{"unsupported", "", engines.CodeUnsupported, ""},
	{"exception", "", engines.CodeGameError, ""},
	{"unauthorized", "", engines.CodeUnreachable, "Set project to the folder that this Editor has open, or set token. Gamebrew's dispatcher needs the token switched off."},
}

func refusal(verb string, reply Reply) *engines.Error {
	failure := engines.Errorf(engines.CodeRejected, "%s: %s", verb, reply.Error)
	failure.Detail = reply.Stack
	for _, kind := range kinds {
		if reply.Code == kind.wire || reply.Code == "" && kind.wording != "" && regexp.MustCompile(kind.wording).MatchString(reply.Error) {
			failure.Code, failure.Hint = kind.code, kind.hint
			break
		}
	}
	return failure
}
