package engines

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression on its first use, so that a process pays only for the engines that it plays.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
