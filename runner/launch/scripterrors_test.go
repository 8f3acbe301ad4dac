package launch

import (
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/engines"
)

func FuzzScriptErrors(f *testing.F) {
	f.Add("ERROR: call: two\nlines\n   At: gdscript_functions.cpp:1.\nhalf a li", uint16(0), uint16(3))
	f.Add("ERROR: x", uint16(2*longestLine-12), uint16(0))
	f.Fuzz(func(t *testing.T, before string, padding, chunk uint16) {
		const message = "_process: Invalid call."
		var scanner scriptErrors
		output := before + strings.Repeat(".", int(padding)) + "SCRIPT ERROR: " + message + "\n"
		for piece := range slices.Chunk([]byte(output), int(chunk)+1) {
			if scanner.scan(piece); len(scanner.line) > 2*longestLine {
				t.Fatalf("%d bytes of one line are kept", len(scanner.line))
			}
		}
		found := scanner.take()
		told := slices.ContainsFunc(found, func(fault engines.Fault) bool { return fault.Message == message })
		if len(found) == 0 || !told && !strings.Contains(before, "ERROR: ") {
			t.Fatalf("the error was missed: %v", found)
		}
	})
}
