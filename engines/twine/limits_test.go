package twine

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

var _ = Describe("A game without bounds", Ordered, ContinueOnFailure, func() {
	var config *Config
	BeforeAll(func() { config = pageConfig("") })
	run := func(script string) (player, error) {
		republish(config, `<!doctype html><body><button onclick="go()">Go</button><p id=out></p>
			<script>const game = {}; window.brewrun = {dump: () => game}; function go() {`+script+`}</script>`)
		p := open(config)
		return p, p.Choose(p.ctx, p.choice("Go"), nil)
	}

	DescribeTable("is refused, and can be restarted", func(script, limit string) {
		p, err := run(script)
		Expect(err).To(beError(engines.CodeLimit, limit))
		_, err = p.Observe(p.ctx)
		Expect(err).To(beError(engines.CodeLimit, limit), "the view from before must not stand in")
		Expect(p.Restart(p.ctx, nil)).To(Succeed())
	},
		Entry("for a vast list", `game.map = new Uint8Array(1e7)`, "5000000 values"),
		Entry("for vast text", `game.log = Array(1000).fill("x".repeat(1e6))`, "32 MiB"),
		Entry("for a vast passage", `out.append("x".repeat(5e6)); out.style.contentVisibility = "hidden"`, "4000000 characters"),
		Entry("for nesting", `let at = out; for (let i = 0; i < 600; i++) at = at.appendChild(document.createElement("div"))`, "500 levels"),
	)

	It("has its state cut off at a depth", func() {
		p, err := run(`for (let i = 0; i < 1e5; i++) game.next = {next: game.next}`)
		Expect(fmt.Sprint(p.state()), err).To(ContainSubstring("[too deep]"))
	})

	It("has the end of its console kept", func() {
		p, err := run(`for (let i = 1; i <= 50000; i++) console.log(i)`)
		Expect(err).NotTo(HaveOccurred())
		logs := must(p.Logs(p.ctx, 0))
		Expect(logs).To(HaveLen(mostLogEntries))
		Expect(logs[len(logs)-1].Message).To(Equal("50000"))
	})

	DescribeTable("fails", func(script string, code engines.Code, message string) {
		p, err := run(script)
		Expect(p.failures(), err).To(ContainElement(beError(code, message)))
	},
		Entry("for dialogs without end", `while (prompt("Password?") !== "swordfish");`, engines.CodeGameError, "over 1000 dialogs in one step, the last saying: Password?"),
		Entry("for more errors than are kept", `for (let i = 0; i < 5000; i++) console.error("e" + i)`, engines.CodeLimit, "over 1000 errors"),
		Entry("for a vast download", `Object.assign(document.createElement("a"), {download: "all", href: URL.createObjectURL(new Blob([new Uint8Array(33 << 20)]))}).click()`,
			engines.CodeLimit, "over 32 MiB"),
		Entry("for downloads without end", `for (let i = 0; i < 30; i++) Object.assign(document.createElement("a"), {download: "a", href: "data:,a"}).click()`,
			engines.CodeLimit, "over 20 downloads"),
	)

	It("is refused before it is read, if its file is vast", func() {
		vast := pageConfig("")
		Expect(os.Truncate(filepath.Join(string(vast.Path), "index.html"), largestFile+1)).To(Succeed())
		Expect(vast.Check(false)).To(MatchError(ContainSubstring("over 64 MiB")))
	})

	It("has only its latest downloads kept", func() {
		inbox, data := newInbox(), make([]byte, mostDownloadBytes/2)
		for range 3 {
			inbox.addDownload(engines.File{Data: data})
		}
		Expect(inbox.files()).To(HaveExactElements(HaveField("Seq", 2), HaveField("Seq", 3)))
	})
})
