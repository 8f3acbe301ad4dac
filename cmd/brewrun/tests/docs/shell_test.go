package docs_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// `set -e` would miss the first half of `a && b`, so each line's status is checked.
const prelude = `set -o pipefail
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
expect() { [ "$1" = "$2" ] || { echo "that exited $1, not $2"; exit 1; }; }
`

// bash runs a command a line, and returns them among what they printed.
func (r *reader) bash(dir, commands string) string {
	script := prelude
	for line := range strings.Lines(commands) {
		if line = strings.TrimSpace(line); line != "" {
			_, status, _ := strings.Cut(line, "# exits ")
			script += fmt.Sprintf("cat <<'END'\n$ %s\nEND\n%[1]s\nexpect $? %s\n", line, cmp.Or(status, "0"))
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*clitest.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, clitest.Program("bash"), "-c", script)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), r.Env...), 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	output, err := cmd.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	return string(output)
}

func (r *reader) shell(text string) { r.bash(r.Dir, text) }

func (r *reader) shellInCheckout(text string) {
	r.Env = append(r.Env, "TMPDIR="+r.Dir)
	r.bash(clitest.Root(), text)
}

// transcript runs the lines that have a prompt. The others must be among what they print, in order.
func (r *reader) transcript(text string) {
	commands, pattern := "", "(?m)"
	for line := range strings.Lines(text) {
		if command, prompted := strings.CutPrefix(line, "$ "); prompted {
			commands += command
		}
		pattern += "^" + wildcards(line) + "(?s:.*)"
	}
	Expect(r.bash(r.Dir, commands)).To(MatchRegexp(pattern))
}

func wildcards(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "…", ".*") }

// serve leaves a host running for the rest of the page.
func (r *reader) serve(text string) {
	words := strings.Fields(text)
	Expect(words[0]).To(Equal("brewrun"))
	host := r.Start(words[1:]...)
	DeferCleanup(func() { Expect(clitest.Finish(host.Interrupt()).Code).To(BeZero()) })
	Eventually(host.Err).Should(gbytes.Say("token is in"))
}
