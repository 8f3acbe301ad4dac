package mcp_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/sandbox"
	"github.com/brewrun/brewrun/reporters"
)

// expectHandOver kills a holder, whose turn would otherwise last an hour, and sees its waiter proceed.
func expectHandOver(holder, waiter agent) {
	GinkgoHelper()
	holder.do("navTo", args{"target": "Props/Chest"})
	seen := make(chan *sdk.CallToolResult, 1)
	go func() {
		defer GinkgoRecover()
		result, _ := waiter.try("observe", nil)
		seen <- result
	}()
	Eventually(func() string { return holder.do("lease", args{"action": "status"}) }).Should(MatchRegexp(`"ann" holds.*waiting: "bob"`))
	Expect(seen).NotTo(Receive())
	Expect(holder.process.Process.Kill()).To(Succeed())
	Eventually(seen).Should(Receive(saying("Storeroom")))
}

var _ = Describe("a shared host", func() {
	It("serves a shell, with honest exit codes", func() {
		project := newCellar()
		Expect(project.Expect(3, "step", "observe").Stderr).To(ContainSubstring("brewrun serve"))
		host := startServer(project, "serve", "campaign.hcl")
		Expect(must(os.Stat(host.tokenFile)).Mode().Perm()).To(BeEquivalentTo(0o600))
		Expect(project.Expect(0, "step", "observe").Stdout).To(HavePrefix("Location: Brewhouse"))

		holder := *project
		holder.Env = append(holder.Env, "BREWRUN_LEASE="+strings.TrimSpace(project.Expect(0, "step", "lease", "action=acquire", "--name", "ann").Stdout))
		Expect(holder.Expect(0, "step", "navTo", `position={"x":4,"y":0,"z":5}`, "--json").Stdout).To(ContainSubstring(`"arrived": true`))
		Expect(holder.Expect(1, "step", "choose", "label=7", "timeout=50ms").Stderr).To(ContainSubstring(`there is no choice "7"`))
		holder.Expect(2, "step", "set", "path=player.health", "value=1")
		holder.Expect(2, "step", "chose")
		Expect(project.Expect(3, "step", "observe").Stderr).To(ContainSubstring(`"ann" holds`))
		project.Expect(3, "step", "lease", "action=acquire", "wait=10ms")
		Expect(holder.Expect(0, "step", "lease", "action=release").Stdout).To(ContainSubstring("The game is free."))
		holder.Expect(3, "step", "observe")

		stopped := host.stop()
		Expect(stopped.Code).To(BeZero())
		Expect(stopped.Output() + project.Read("brewrun-out/host/events.jsonl")).NotTo(ContainSubstring(host.token))
		Expect(host.tokenFile).NotTo(BeAnExistingFile())
	})

	It("hands a killed agent's game on, and takes in a campaign", func() {
		project := newCellar()
		host := startServer(project, "serve", "campaign.hcl")
		defer host.stop()
		bob := newAgent(project, "--join", "--name", "bob", "--role", "playtest")
		expectHandOver(newAgent(project, "--join", "--name", "ann", "--role", "playtest"), bob)

		joined := project.Start("campaign.hcl", "--join")
		Eventually(func() string { return bob.do("lease", args{"action": "status"}) }).Should(ContainSubstring(`waiting: "to the chest"`))
		bob.do("choose", args{"label": "Open"})
		bob.do("lease", args{"action": "release"})
		Expect(clitest.Finish(joined).Code).To(Equal(1), "it plays the game whose chest is now open")
		scenario := project.Report().Scenarios[0]
		Expect(scenario.Error.Message).To(ContainSubstring("result.chest.open"))
		Expect(project.Path("brewrun-out/" + scenario.Evidence[0].Path)).To(BeAnExistingFile())

		bob.do("observe", nil)
		bob.do("restart", nil)
		bob.do("lease", args{"action": "release"})
		project.Expect(0, "campaign.hcl", "--join")
		Expect(project.Report().Status).To(Equal(reporters.Passed))
	})
})

var _ = It("lets two processes take turns on an attached game, with no host", func() {
	token := strings.Repeat("c0ffee", 8)
	running, stop := context.WithCancel(context.Background())
	DeferCleanup(stop)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	bridge := sandbox.NewBridge(running, sandbox.Options{Getenv: func(name string) string { return map[string]string{"GABP_TOKEN": token}[name] }})
	go func() { _ = bridge.Serve(running, listener) }()
	project := clitest.NewProject(map[string]string{
		"campaign.hcl": fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\naddress = %q\ntoken = %q\n}\nlease \"playtest\" { ttl = \"1h\" }\n", listener.Addr(), token),
	})
	expectHandOver(newAgent(project, "campaign.hcl", "--role", "playtest", "--name", "ann"), newAgent(project, "campaign.hcl", "--name", "bob"))
})

var _ = It("shows a campaign live", func() {
	project := newCellar()
	project.Write("campaign.hcl", cellar+"scenario \"long\" {\nassert {\nthat = \"!state.ended\"\nholds = \"10m\"\n}\n}\n")
	run := project.Start("campaign.hcl", "--live", "--run", "long")
	Eventually(run.Err).Should(gbytes.Say(`Live view: .*\n`))
	url := regexp.MustCompile(`http\S+`).FindString(string(run.Err.Contents()))
	get := func(path string) string {
		response := must(http.Get(url + path))
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	Expect(get("")).To(ContainSubstring("live.js"))
	Eventually(get).WithArguments("state").Should(ContainSubstring("assert !state.ended"))
	Eventually(func() string { return http.DetectContentType([]byte(get("frame/0"))) }).Should(HavePrefix("image/"))
	run.Interrupt()
	Expect(clitest.Finish(run).Code).To(Equal(130))
})

var _ = It("refuses a bad campaign, role or address before it serves", func() {
	project := newCellar()
	project.Write("bad.hcl", "game {")
	Expect(project.Expect(2, "mcp", "bad.hcl").Stderr).To(ContainSubstring("bad.hcl:1"))
	Expect(project.Expect(2, "mcp", "campaign.hcl", "--role", "playtset").Stderr).To(ContainSubstring(`Did you mean "playtest"?`))
	Expect(project.Expect(2, "serve", "campaign.hcl", "--http", "0.0.0.0:0").Stderr).To(ContainSubstring("not a loopback address"))
	Expect(project.Path("brewrun-out")).NotTo(BeADirectory())
})
