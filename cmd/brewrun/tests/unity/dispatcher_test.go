package unity_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/bridge"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

// dispatcher is the address of Gamebrew's, or of brewrun's stand-in for it.
type dispatcher string

func decoded(response bridge.Response) (answer args) {
	GinkgoHelper()
	Expect(json.Unmarshal(response.Body, &answer)).To(Succeed())
	answer["status"] = response.Status
	return answer
}

func (d dispatcher) post(route string, body any) args {
	return decoded(must(bridge.Post(patience(), string(d)+route, "", body)))
}

func (d dispatcher) status() (args, error) {
	response, err := bridge.Send(must(http.NewRequestWithContext(patience(), http.MethodGet, string(d)+"/status", nil)))
	if err != nil {
		return nil, err
	}
	return decoded(response), nil
}

func (d dispatcher) acquire(agent, run string) args {
	return d.post("/lease/acquire", args{"agent": agent, "run": run})
}

func (d dispatcher) release(agent string, token any) args {
	return d.post("/lease/release", args{"agent": agent, "token": token})
}

func (d dispatcher) command(agent string, token any, verb string, given args) args {
	return d.post("/cmd", args{"agent": agent, "token": token, "command": verb, "args": given})
}

func serveGamebrew(folder *clitest.Project, campaign string, flags ...string) dispatcher {
	GinkgoHelper()
	folder.Write("served.hcl", campaign)
	server := folder.Start(append([]string{"serve", "served.hcl", "--gamebrew", "127.0.0.1:0"}, flags...)...)
	Eventually(server.Err).Should(gbytes.Say("Serving MCP"))
	return dispatcher(regexp.MustCompile(`routes at (\S+),`).FindSubmatch(server.Err.Contents())[1])
}

// queueBehind has a campaign wait for a holder, and finish once that has let go.
func queueBehind(d dispatcher, folder *clitest.Project, campaign string, untouched func()) {
	GinkgoHelper()
	token := d.acquire("alice", "")["token"]
	folder.Write("campaign.hcl", campaign)
	run := folder.Start("campaign.hcl")
	Eventually(d.status).Should(HaveKeyWithValue("queue", HaveLen(1)))
	untouched()
	Expect(d.release("alice", token)).To(HaveKeyWithValue("released", true))
	Eventually(run).Should(gexec.Exit(0))
	Expect(d.status()).To(HaveKeyWithValue("holder", BeNil()))
}

func with(fields args) OmegaMatcher {
	var matchers []OmegaMatcher
	for name, value := range fields {
		matchers = append(matchers, HaveKeyWithValue(name, value))
	}
	return And(matchers...)
}

var _ = Describe("serve --gamebrew", Ordered, ContinueOnFailure, func() {
	var (
		stock  *unitytest.Stock
		folder *clitest.Project
		d      dispatcher
	)
	attached := func() string { return game(fmt.Sprintf("url = %q", stock.URL)) }
	BeforeAll(func() {
		stock, folder = startStock(func(*unitytest.Stock) {})
		d = serveGamebrew(folder, attached())
	})

	It("gives turns in order, to one run of an agent at a time", func() {
		token := d.acquire("alice", "1")["token"]
		Expect(d.acquire("alice", "1")).To(with(args{"ok": true, "token": token, "reused": true}))
		Expect(d.acquire("bob", "")).To(with(args{"ok": false, "held_by": "alice", "queue_position": 0.0, "ttl_remaining_ms": BeNumerically(">", 0)}))
		Expect(d.acquire("alice", "2")).To(with(args{"ok": false, "queue_position": 1.0, "queue_length": 2.0}))
		status := must(d.status())
		Expect(status).To(with(args{"holder": HaveKeyWithValue("agent", "alice"), "queue": []any{"bob", "alice"}, "editor_reachable": true}))
		Expect(fmt.Sprint(status)).NotTo(ContainSubstring(token.(string)))

		Expect(d.post("/lease/release", args{"agent": "alice", "run": "2"})).To(with(args{"released": false}))
		Expect(d.post("/lease/release", args{"agent": "alice", "run": "1", "token": "wrong"})).To(with(args{"released": false}))
		Expect(d.release("alice", token)).To(with(args{"released": true, "reserved_for": "bob"}))
		Expect(d.release("alice", token)).To(with(args{"ok": true, "released": false}))
		Expect(d.command("alice", token, "ping", nil)).To(with(args{"status": 403, "held_by": "bob"}))
		Expect(d.release("bob", d.acquire("bob", "")["token"])).To(with(args{"released": true, "reserved_for": BeNil()}))
	})

	It("forwards only the holder's browse-safe verbs", func() {
		token := d.acquire("alice", "")["token"]
		defer d.release("alice", token)
		Expect(d.command("alice", token, "gameobject.find", args{"path": "樽"})).To(with(args{"ok": true, "data": args{"found": false, "path": "樽"}}))
		Expect(d.command("alice", token, "gameobject.get", args{"path": "Well"})).To(with(args{"ok": false, "error": "not found: Well"}))
		Expect(d.command("alice", "wrong", "play.sendKey", nil)).To(with(args{"status": 403, "error": HavePrefix("you do not hold the bridge lease")}))
		Expect(d.command("bob", token, "play.sendKey", nil)).To(with(args{"status": 403}))
		Expect(d.command("alice", token, "editor.setPlayMode", nil)).To(with(args{"status": 200, "error": ContainSubstring("is not a browse-safe command")}))
		Expect(stock.Verbs()).NotTo(Or(ContainElement("play.sendKey"), ContainElement("editor.setPlayMode")))
	})

	It("answers bad requests, and carries on", func() {
		Expect(d.post("/", args{})).To(with(args{"status": 404}))
		Expect(d.post("/cmd", nil)).To(with(args{"status": 400}))
		Expect(d.post("/cmd", args{"agent": "alice"})).To(with(args{"status": 400}))
		Expect(d.post("/lease/acquire", args{"agent": 7})).To(with(args{"status": 400}))
	})

	It("makes a campaign on the same Editor wait", func() {
		queueBehind(d, folder, attached()+scenario("s", `look { target = "Player" }`), func() { Expect(stock.Verbs()).NotTo(ContainElement("play.aimAtObject")) })
	})

	It("is a dispatcher to a campaign, which sends lifecycle verbs past it", func() {
		queueBehind(d, folder, game(fmt.Sprintf("dispatcher = %q", d))+scenario("s", "move { direction = \"left\"; duration = \"1s\" }\nrestart {}"),
			func() { Expect(stock.Verbs()).NotTo(ContainElement("play.move")) })
		Expect(count(stock.Verbs(), "editor.setPlayMode")).To(Equal(2))
	})

	It("holds clients to a role, whose idle turn lapses", func() {
		strict := serveGamebrew(folder, attached()+"lease \"brief\" {\nttl = \"1s\"\nallow = [\"call:editor.getConsoleLogs\"]\n}", "--role", "brief")
		token := strict.acquire("alice", "")["token"]
		Expect(strict.command("alice", token, "play.move", nil)).To(with(args{"ok": false}))
		Eventually(func() args { return strict.acquire("bob", "") }).Should(with(args{"ok": true}))
		Expect(strict.command("alice", token, "editor.getConsoleLogs", nil)).To(with(args{"status": 403}))
		Eventually(func() args {
			return strict.command("bob", strict.acquire("bob", "")["token"], "editor.getConsoleLogs", nil)
		}).Should(with(args{"ok": true}))
	})

	It("refuses a campaign with no Editor to offer", func() {
		folder.Write("other.hcl", strings.Replace(attached(), "url", "dispatcher", 1))
		Expect(folder.Expect(2, "serve", "other.hcl", "--gamebrew", "127.0.0.1:0").Stderr).To(ContainSubstring("needs one unity game"))
	})
})
