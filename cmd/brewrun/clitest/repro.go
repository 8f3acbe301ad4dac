package clitest

import "regexp"

var (
	moveBlock = regexp.MustCompile(`(?m)^  (choose|fill|wait|navTo) \{( .*\}|\n(    .*\n)*  \})\n`)
	mayWait   = regexp.MustCompile(`(?m)^  (choose|fill) \{(?: (.*) \}$|\n((?:    .*\n)*)  \})`)
)

// WithoutEachMove returns a repro once for each of its moves, with that move dropped.
// The others get the timeout, so that a choice which has gone is not awaited for long.
func WithoutEachMove(repro, timeout string) (variants []string) {
	for _, move := range moveBlock.FindAllStringIndex(repro, -1) {
		shorter := repro[:move[0]] + "  observe {}\n" + repro[move[1]:]
		variants = append(variants, mayWait.ReplaceAllString(shorter, "  $1 {\n${2}${3}\ntimeout = \""+timeout+"\"\n}"))
	}
	return variants
}
