//go:build linux

package launch_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

var _ = Describe("Launching through a stand-in store", func() {
	// lingering is a script that keeps its own process name, and ends with the spec's folder.
	lingering := func(name string) string {
		return write(name, fmt.Sprintf("#!/bin/sh\necho $$ >>%q/pids\nwhile test -d %[1]q; do sleep 0.2; done", dir))
	}
	opener := func(script string) {
		write("bin/xdg-open", fmt.Sprintf("#!/bin/sh\necho \"$1\" >>%q/opened\n%s", dir, script))
	}
	var name string
	BeforeEach(func() {
		name = "game" + rand.Text()[:8]
		opener("")
		GinkgoT().Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
		GinkgoT().Setenv("BREWRUN_STEAM", filepath.Join(dir, "steam"))
	})
	byURL := func(store, id string) engines.LaunchSpec {
		return engines.LaunchSpec{Game: "cellar", Store: store, AppID: id, ProcessName: name}
	}

	DescribeTable("opens its URL, and ends the game but not the store's client", func(store, id, address string) {
		opener(lingering("client") + " &\n" + lingering(name) + " &")
		p := start(byURL(store, id))
		Expect(words("opened")).To(ConsistOf(address))
		Eventually(alive).Should(HaveLen(2))
		Expect(p.Exited()).NotTo(BeClosed())
		Expect(p.Stop(background)).To(Succeed())
		Expect(alive()).To(HaveLen(1))
		Expect(os.ReadFile(fmt.Sprintf("/proc/%d/comm", alive()[0]))).To(BeEquivalentTo("client\n"))
	},
		Entry("Steam", engines.StoreSteamURL, "480", "steam://rungameid/480"),
		Entry("Epic", engines.StoreEpic, "a:b:c", "com.epicgames.launcher://apps/a%3Ab%3Ac?action=launch&silent=true"),
	)

	It("leaves alone a copy that was already running", func() {
		own := exec.Command(lingering(name))
		Expect(own.Start()).To(Succeed())
		DeferCleanup(func() { _ = own.Process.Kill(); _ = own.Wait() })
		Eventually(alive).Should(HaveLen(1))
		Expect(refusal(byURL(engines.StoreSteamURL, "480"))).To(MatchError(ContainSubstring("already running")))
		Expect(alive()).To(HaveLen(1))
	})

	It("reports a URL that nothing handles", func() {
		opener("exit 4")
		Expect(refusal(byURL(engines.StoreEpic, "x"))).To(MatchError(And(ContainSubstring("cellar did not start"), ContainSubstring("exit status 4"))))
	})

	It("refuses what a URL cannot deliver, and a game that it could not find", func() {
		spec := byURL(engines.StoreSteamURL, "480")
		spec.Argv = []string{"--night"}
		Expect(refusal(spec)).To(MatchError(ContainSubstring("cannot pass arguments")))
		spec.Argv, spec.ProcessName = nil, ""
		Expect(refusal(spec)).To(MatchError(ContainSubstring("no way to find")))
		Expect(words("opened")).To(BeEmpty())
	})

	Describe("from Steam's library", func() {
		const folder = "other disk/steamapps/common/The Cellar/"
		managed := engines.LaunchSpec{Game: "cellar", Store: engines.StoreSteam, AppID: "480", Command: engines.Command{Argv: []string{"--night"}}}
		BeforeEach(func() {
			write("steam/steamapps/libraryfolders.vdf", fmt.Sprintf("\"libraryfolders\"\r\n{\r\n\t\"1\"\r\n\t{\r\n\t\t\"path\"\t\t%q\r\n\t}\r\n}", dir+"/other disk"))
			write("other disk/steamapps/appmanifest_480.acf", "\"AppState\"\n{\n\t\"installdir\"\t\t\"The Cellar\"\n}")
			write(folder+"Cellar.x86_64", "#!/bin/sh\necho \"$SteamAppId $1 ${PWD##*/} ${#GABP_TOKEN}\"")
			write(folder+"UnityPlayer.so", "")
			opener(lingering("bin/steam") + " &")
		})

		It("runs the executable with its arguments and environment", func() {
			Expect(finish(managed).LogTail()).To(Equal("480 --night The Cellar 64"))
		})

		It("asks which program is the game when there are several", func() {
			write(folder+"editor", "")
			Expect(refusal(managed).Hint).To(ContainSubstring(`["Cellar.x86_64" "editor"]`))
			named := managed
			named.ProcessName = "Cellar.x86_64"
			Expect(finish(named).LogTail()).To(HavePrefix("480"))
		})

		It("says when the game is not installed", func() {
			absent := managed
			absent.AppID = "1"
			Expect(refusal(absent)).To(MatchError("Steam app 1 is not installed"))
		})
	})
})
