package unity_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = Describe("Gamebrew's own programs", Ordered, ContinueOnFailure, func() {
	var host editor
	BeforeAll(func() {
		clitest.Peer("Gamebrew/mcp/node_modules")
		host = startEditor(map[string]any{"requireToken": false})
	})
	node := func(script string, env ...string) *exec.Cmd {
		cmd := exec.Command(clitest.Program("node"), clitest.Peer("Gamebrew/mcp/src/"+script))
		cmd.Dir, cmd.Env = host.folder.Dir, append(append(os.Environ(), "UNITY_BRIDGE_URL="+host.URL), env...)
		return cmd
	}
	startDispatcher := func() dispatcher {
		port := freePort().String()
		process := must(gexec.Start(node("dispatcher.mjs", "DISPATCHER_PORT="+port), GinkgoWriter, GinkgoWriter))
		DeferCleanup(func() { process.Kill().Wait(clitest.Patience) })
		d := dispatcher("http://127.0.0.1:" + port)
		Eventually(d.status).Should(HaveKeyWithValue("ok", true))
		return d
	}

	It("lets a campaign take its turn through the dispatcher, across a reload", func() {
		d := startDispatcher()
		queueBehind(d, host.folder, strings.Replace(example(), "project = var.project", fmt.Sprintf("dispatcher = %q", d), 1),
			func() { Expect(host.ask("editor.getPlayMode", nil)).To(HaveKeyWithValue("isPlaying", false)) })
	})

	It("stops a campaign whose turn was taken away", func() {
		d := startDispatcher()
		host.folder.Write("campaign.hcl", game(fmt.Sprintf("dispatcher = %q", d))+scenario("s", `wait { until = "view.location == 'Nowhere'"; timeout = "1m" }`))
		run := host.folder.Start("campaign.hcl")
		Eventually(d.status).Should(HaveKeyWithValue("holder", Not(BeNil())))
		d.release(must(d.status())["holder"].(args)["agent"].(string), "")
		Eventually(run).Should(gexec.Exit(3))
		Expect(host.folder.Report().Scenarios).To(ConsistOf(failWith("lease-unavailable", "lease was lost")))
	})

	It("lets the MCP server drive the console host, even with the tools that never work on its own bridge", func() {
		session := must(mcp.NewClient(&mcp.Implementation{Name: "spec"}, nil).Connect(patience(), &mcp.CommandTransport{Command: node("index.mjs")}, nil))
		defer session.Close()
		for _, call := range []struct {
			tool  string
			given args
			shows string
		}{
			{"ping", args{}, "pong"},
			{"get_scene_hierarchy", args{}, "Chest"},
			{"command", args{"command": "play.navTo", "args": args{"target": "Props/Crate[1]"}}, `"arrived": true`},
			{"component_set_property", args{"path": "Player", "type": "Inventory", "member": "health", "value": 3}, "data"},
			{"component_get_property", args{"path": "Player", "type": "Inventory", "member": "health"}, `"value": 3`},
			{"capture_game_view", args{}, "playtest-capture.png"},
			{"send_key", args{"key": "e"}, `"E"`},
			{"hold_key", args{"key": "w", "durationMs": 50}, `"W"`},
			{"aim_hit", args{}, `"hit"`},
			{"locate", args{"path": "Props/Chest"}, "viewportX"},
			{"clear_playtest_log", args{}, "runId"},
			{"get_console_logs", args{}, "The chest held a Key."},
			{"set_play_mode", args{"playing": false}, "ok"},
		} {
			result := must(session.CallTool(patience(), &mcp.CallToolParams{Name: "bridge_" + call.tool, Arguments: call.given}))
			Expect(result.Content[0].(*mcp.TextContent).Text).To(And(ContainSubstring(`"ok": true`), ContainSubstring(call.shows)), call.tool)
		}
	})

	It("lets browse.sh work through serve --gamebrew, on a bridge that wants a token", func() {
		guarded := startEditor(nil)
		guarded.folder.Play(0, game(`project = "."`)+scenario("s", "play {}"))
		d, run := serveGamebrew(guarded.folder, game(`project = "."`)), rand.Text()
		browse := func(code int, words ...string) string {
			GinkgoHelper()
			cmd := exec.Command(clitest.Program("bash"), append([]string{clitest.Peer("Gamebrew/mcp/browse.sh")}, words...)...)
			cmd.Dir, cmd.Env = guarded.folder.Dir, append(os.Environ(), "DISPATCHER_URL="+string(d), "GAMEBREW_BROWSE_RUN="+run)
			output, _ := cmd.CombinedOutput()
			Expect(cmd.ProcessState.ExitCode()).To(Equal(code), string(output))
			return string(output)
		}
		Expect(browse(0, "alice", "play.navTo", `{"target":"Props/Chest"}`)).To(ContainSubstring(`"arrived": true`))
		Expect(browse(0, "alice", "dump", "Props/Chest", "Chest")).To(ContainSubstring(`"holds": "Key"`))
		browse(0, "alice", "orbit", "side", `{"target":"Props/Chest","pitch":15,"yaw":90,"distance":2.5}`)
		Expect(guarded.folder.Path("Logs/browse-alice-side.png")).To(BeARegularFile())
		browse(5, "bob", "ping")
		Expect(browse(0, "alice", "release")).To(ContainSubstring(`"reserved_for": "bob"`))
		Expect(browse(0, "bob", "ping")).To(ContainSubstring("pong"))
		browse(0, "bob", "release")
	})
})
