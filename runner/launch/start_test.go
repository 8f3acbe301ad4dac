//go:build unix

package launch_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

var _ = Describe("Starting a game", func() {
	It("delivers the bridge's variables, and none that were inherited", func() {
		for _, name := range []string{"GABP_STALE", "GABS_STALE", "DROPPED", "KEPT"} {
			GinkgoT().Setenv(name, "inherited")
		}
		spec := game(`env >env`)
		spec.Profile, spec.Unset = "night", []string{"DROPPED"}
		spec.Env = map[string]string{"ADDRESS": "localhost:" + engines.PortPlaceholder}
		p := finish(spec)
		Expect(p.Token()).To(MatchRegexp(`^[0-9a-f]{64}$`))
		Expect(words("env")).To(ContainElements(
			fmt.Sprint("GABP_SERVER_PORT=", p.Port()), "GABP_TOKEN="+p.Token(), "GABS_GAME_ID=cellar", "GABS_PROFILE=night",
			fmt.Sprint("ADDRESS=localhost:", p.Port()), "KEPT=inherited", "GABS_ABSENT_ENV=DROPPED",
			"GABS_FORWARD_ENV=ADDRESS,GABP_SERVER_PORT,GABP_TOKEN,GABS_GAME_ID,GABS_PROFILE"))
		Expect(words("env")).NotTo(ContainElement(MatchRegexp(`^(GAB._STALE|DROPPED)=`)))
	})

	It("passes arguments whole, and masks the token in the log", func() {
		spec := game(`printf '%s|' "$@"`)
		spec.Argv = append(spec.Argv, "sh", "two $words; é", "-p="+engines.PortPlaceholder, engines.TokenPlaceholder)
		p := finish(spec)
		Expect(p.LogTail()).To(Equal(fmt.Sprintf("two $words; é|-p=%d|%s|", p.Port(), strings.Repeat("*", 64))))
		Expect(spec.Argv).To(ContainElement(engines.TokenPlaceholder))
	})

	It("gives parallel launches their own free ports and tokens", func() {
		var launches sync.WaitGroup
		games := make([]*launch.Process, 24)
		for i := range games {
			launches.Go(func() { games[i], _ = launch.Start(background, game(idle), engines.LaunchOptions{}) })
		}
		launches.Wait()
		tokens := map[string]bool{}
		for _, p := range games {
			DeferCleanup(func() error { return p.Kill(background) })
			listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", p.Port()))
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(listener.Close)
			tokens[p.Token()] = true
		}
		Expect(tokens).To(HaveLen(len(games)))
	})

	DescribeTable("tells how it ended, with its last words", func(ending, status string) {
		p := finish(game(`cat; echo out; echo err >&2; ` + ending))
		Expect(p.ExitStatus()).To(HavePrefix(status))
		Expect(p.LogTail()).To(Equal("out\nerr"))
	},
		Entry("cleanly", `exit 0`, "exit status 0"),
		Entry("with an error", `exit 3`, "exit status 3"),
		Entry("by a signal", `kill -SEGV $$`, "signal: segmentation fault"),
		Entry("while a child holds its output", `sleep 300 & exit 4`, "exit status 4"),
	)

	It("keeps only whole last lines of a flood", func() {
		tail := finish(game(`yes 'a line of noise' | head -n 200000; echo last`)).LogTail()
		Expect(tail).To(And(HavePrefix("a line of noise\n"), HaveSuffix("\nlast")))
		Expect(len(tail)).To(BeNumerically("<=", 16<<10))
	})

	It("has every script error that was printed before a reply, each once", func() {
		p, err := launch.Start(background, game(`while read -r text; do printf "$text" >&2; echo; done`), engines.LaunchOptions{Stdio: true})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() error { return p.Kill(background) })
		after := func(text string) []engines.Fault {
			Expect(fmt.Fprintln(p.Stdio(), text)).Error().NotTo(HaveOccurred())
			Expect(p.Stdio().Read(make([]byte, 1))).To(Equal(1))
			return p.ScriptErrors()
		}
		for range 50 {
			Expect(after(`half a liSCRIPT ERROR: _process: Invalid call.\r\n   At: res://a.gd:4.\nSCRIPT ERROR: _process: Invalid call.\n`)).
				To(ConsistOf(engines.Fault{Code: engines.CodeGameError, Message: "_process: Invalid call.", Detail: "At: res://a.gd:4."}))
		}
		const pushed = `\n   At: modules/gdscript/gdscript_functions.cpp:803.\n`
		Expect(after(`ERROR: set_locale: Unsupported.\n   At: core/translation.cpp:969.\nWARNING: call: mild` + pushed)).To(BeEmpty())
		Expect(after(`ERROR: call: two\nlines` + pushed)).To(ConsistOf(HaveField("Message", "two")))
		Expect(after(`ERROR: call: no save for ` + p.Token() + pushed)).To(ConsistOf(HaveField("Message", "no save for ***")))
	})

	It("hands over the game's streams on request", func() {
		p, err := launch.Start(background, game(`read line; echo "got $line"; echo log >&2`), engines.LaunchOptions{Stdio: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(io.WriteString(p.Stdio(), "hello\n")).Error().NotTo(HaveOccurred())
		Eventually(p.Exited()).Should(BeClosed())
		Expect(io.ReadAll(p.Stdio())).To(BeEquivalentTo("got hello\n"))
		Expect(p.LogTail()).To(Equal("log"))
		Expect(p.Stop(background)).To(Succeed())
	})

	It("runs the executable of a macOS application", func() {
		write("Cellar.app/Contents/MacOS/player", "#!/bin/sh\necho inside")
		spec := game("")
		spec.Argv = []string{filepath.Join(dir, "Cellar.app")}
		Expect(finish(spec).LogTail()).To(Equal("inside"))
	})

	DescribeTable("says why it cannot", func(program func() string, message string) {
		spec := game("")
		spec.Argv = []string{program()}
		Expect(refusal(spec)).To(And(MatchError(ContainSubstring(message)), HaveField("Code", engines.CodeLaunch)))
	},
		Entry(nil, func() string { return "no-such-game" }, "no-such-game: it is not on PATH"),
		Entry(nil, func() string { return dir + "/absent" }, "absent: there is no such file"),
		Entry(nil, func() string { return dir }, "is a directory"),
		Entry(nil, func() string { return write("text", "not a program") }, "exec format error"),
		Entry(nil, func() string { path := write("plain", ""); _ = os.Chmod(path, 0o600); return path }, "not executable"),
	)

	It("refuses arguments that a batch file would run as commands", func() {
		spec := game("")
		spec.Argv = []string{write("game.BAT", ""), "a&b"}
		Expect(refusal(spec)).To(MatchError(ContainSubstring("batch file")))
	})

	It("names a missing working directory", func() {
		spec := game("")
		spec.Dir += "/absent"
		Expect(refusal(spec)).To(MatchError(ContainSubstring("absent is not a folder")))
	})

	It("outlives the context that started it", func() {
		ctx, cancel := context.WithCancel(background)
		p, err := launch.Start(ctx, game(idle), engines.LaunchOptions{})
		Expect(err).NotTo(HaveOccurred())
		cancel()
		Consistently(p.Exited(), "50ms").ShouldNot(BeClosed())
		Expect(p.Stop(background)).To(Succeed())
		Expect(launch.Start(ctx, game(idle), engines.LaunchOptions{})).Error().To(HaveField("Code", engines.CodeInterrupted))
	})
})
