package serve_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/loopback"
)

// send returns the status and the body. A header named Host sets the request's.
func send(method, url, body string, headers ...string) (int, string) {
	GinkgoHelper()
	request := must(http.NewRequest(method, url, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

var _ = Describe("HTTP", func() {
	DescribeTable("refuses", func(status int, headers ...string) {
		r := newRig(rigOptions{})
		for _, route := range []string{"/mcp", "/api/call/choose", "/api/connect", "/api/run", "/api/menu"} {
			got, _ := send("POST", r.url+route, `{"number":1}`, headers...)
			Expect(got).To(Equal(status), route)
		}
		Expect(r.game.Reached()).To(BeEmpty())
	},
		Entry("no token", 401),
		Entry("a wrong token", 401, "Authorization", "Bearer "+token+"x"),
		Entry("a foreign Host", 403, "Authorization", "Bearer "+token, "Host", "localhost.example"),
		Entry("a foreign Origin", 403, "Authorization", "Bearer "+token, "Origin", "http://pages.example"),
		Entry("a page on another local port", 403, "Authorization", "Bearer "+token, "Origin", "http://127.0.0.1:1"),
		Entry("an opaque Origin", 403, "Authorization", "Bearer "+token, "Origin", "null"),
	)

	It("listens only on loopback", func() {
		for _, address := range []string{"0.0.0.0:0", "[::]:0", "games.example:0"} {
			Expect(loopback.Serve(address, nil)).Error().To(MatchError(ContainSubstring("not a loopback address")))
		}
	})

	It("answers malformed requests with their cause, and lives on", func() {
		r := newRig(rigOptions{})
		for body, cause := range map[string]string{"null": "Give a label", "[1]": "JSON object", "{": "JSON object", strings.Repeat(" ", 4<<20+1): "too large"} {
			_, answer := send("POST", r.url+"/api/call/choose", body, "Authorization", "Bearer "+token)
			Expect(answer).To(ContainSubstring(cause))
		}
		status, _ := send("GET", r.url+"//", "")
		Expect(status).To(Equal(401))
		Expect(r.owner().do("observe", nil)).To(say("Hall"))
	})
})

var _ = Describe("an agent", func() {
	It("reads and writes only in the campaign's folder and the output folder", func() {
		r := newRig(rigOptions{lone: true})
		r.Write("secret.txt", "secret")
		r.Write("play/save.txt", "own")
		r.Write("playground/x.txt", "neighbour")
		for link, target := range map[string]string{"file": "../secret.txt", "up": "..", "dangling.hcl": "../new.hcl"} {
			Expect(os.Symlink(target, r.Path("play/"+link))).To(Succeed())
		}
		agent := r.owner()
		Expect(agent.do("choose", args{"number": 1})).To(say())
		for _, path := range []string{"../secret.txt", r.Path("secret.txt"), "file", "up/secret.txt", "../playground/x.txt", "none/../../secret.txt"} {
			Expect(agent.do("upload", args{"path": path})).To(fail(engines.CodeBadArguments, "outside"), path)
		}
		for _, path := range []string{"../new.hcl", r.Path("new.hcl"), "up/new.hcl", "up/deep/new.hcl", "dangling.hcl"} {
			Expect(agent.do("campaign_record", args{"path": path})).To(fail(engines.CodeBadArguments, "outside"), path)
		}
		Expect(r.Path("new.hcl")).NotTo(BeAnExistingFile())
		Expect(os.Symlink(".env", r.Path("play/env"))).To(Succeed())
		r.Write("play/.env", "secret")
		r.Write("play/.git/config", "secret")
		for _, path := range []string{".env", "env", ".git/config", "c.hcl"} {
			Expect(agent.do("upload", args{"path": path})).To(fail(engines.CodeBadArguments, "hidden file"), path)
		}
		Expect(agent.do("upload", args{"path": "save.txt"})).To(say())
		Expect(agent.do("campaign_record", args{"path": r.Path("out/kept.hcl")})).To(say("Recorded"))
		Expect(r.game.Reached()).To(HaveEach(BeElementOf("Left", "upload own")))
	})

	It("cannot change what is launched", func() {
		r := newRig(rigOptions{lone: true})
		r.Write("play/other.hcl", gameText+"scenario \"s\" {\nchoose { number = 2 }\n}\n")
		r.Write("play/story.html", "<html>")
		r.Write("play/shared/flows.hcl", "")
		r.Write("play/c.hcl", gameText+`include { path = "shared" }`)
		agent := r.owner()
		Expect(agent.do("games_start", args{"path": "story.html"})).To(fail(engines.CodeNotAllowed))
		for _, given := range []args{{"command": []string{"sh"}}, {"env": args{"A": "b"}}, {"inputs": args{"args": "x"}}, {"profile": "x"}, {"game": "x"}} {
			Expect(agent.do("games_start", given)).To(fail(engines.CodeBadArguments))
		}
		Expect(agent.do("campaign_run", args{"path": "other.hcl"})).To(fail(engines.CodeNotAllowed))
		agent.do("choose", args{"number": 1})
		for _, path := range []string{"c.hcl", "other.hcl", "story.html", "shared/new.hcl", "x.vars.hcl"} {
			Expect(agent.do("campaign_record", args{"path": path})).To(fail(engines.CodeNotAllowed), path)
		}
		Expect(agent.do("campaign_record", args{"path": "r.hcl"})).To(say())
		r.Write("play/r.hcl", r.Read("play/r.hcl")+"# edited")
		Expect(agent.do("campaign_run", args{"path": "r.hcl"})).To(fail(engines.CodeNotAllowed))
		Expect(r.game.Reached()).NotTo(ContainElement("Right"))
	})

	DescribeTable("has no lifecycle tools on a shared host", func(query string) {
		r := newRig(rigOptions{campaign: gameText + "scenario \"s\" {\ncall { name = \"x\" }\n}\n"})
		session := r.mcp(query, nil)
		listed := must(session.ListTools(context.Background(), nil)).Tools
		Expect(listed).To(ContainElement(HaveField("Name", "choose")))
		for name, given := range map[string]args{"set": {"path": "a", "value": "b"}, "call": {"name": "x"}, "games_stop": {}, "campaign_run": {}, "step": {"name": "call", "args": args{"name": "x"}}} {
			Expect(listed).NotTo(ContainElement(HaveField("Name", name)))
			result := must(session.CallTool(context.Background(), &sdk.CallToolParams{Name: name, Arguments: given}))
			Expect(result.IsError).To(BeTrue())
			Expect(result.Content).To(ConsistOf(HaveField("Text", ContainSubstring("does not allow"))))
		}
		Expect(r.game.Reached()).To(BeEmpty())
	}, Entry("under a role", "?role=plain"), Entry("with none", ""))

	It("sees no state, and no unvisited place, that its role withholds", func() {
		r := newRig(rigOptions{})
		Expect(r.tester("ann").do("choose", args{"label": "Left"}).Text).NotTo(ContainSubstring("moves"))
		Expect(r.tester("ann").do("observe", args{"when": "state.moves == 1"})).To(fail(engines.CodeNotAllowed, "cannot read state"))
		Expect(r.as("bob", "plain").do("choose", args{"label": "Left"})).To(say("Changed: moves 1 → 2"))
		Expect(r.as("bob", "plain").do("journal", nil).Text).To(And(ContainSubstring(`ann: choose "Left" → Left`), HaveSuffix("Coverage: 2 of 3 places.")))
		Expect(r.as("cat", "spoilt").do("journal", nil)).To(say(`Not visited: "Secret ending"`))
		Expect(r.as("dan", "plane").do("observe", nil)).To(fail(engines.CodeBadArguments, `Did you mean "plain"?`))
	})

	It("sees and plays only its seat", func() {
		r := newRig(rigOptions{campaign: gameText + `lease "first" { seat = "north" }`})
		Expect(r.client(host.Identity{Role: "first", Seat: "south"}).do("observe", nil)).To(fail(engines.CodeNotAllowed))
		north, south := r.as("ann", "first"), r.client(host.Identity{Seat: "south"})
		Expect(north.do("games_start", nil).Text).NotTo(ContainSubstring("hand of"))
		Expect(north.do("choose", args{"label": "Left"}).Text).To(And(ContainSubstring("hand of north"), Not(ContainSubstring("moves"))))
		Expect(south.do("observe", nil)).To(say("hand of south"))
		Expect(south.do("observe", args{"seat": "north"})).To(fail(engines.CodeNotAllowed))
		Expect(south.do("journal", nil).Text).NotTo(ContainSubstring("choose"))
		Expect(south.do("live_view", nil)).To(fail(engines.CodeNotAllowed))
		Expect(south.do("campaign_record", args{"path": "r.hcl"})).To(fail(engines.CodeNotAllowed))
	})

	It("is told no secret", func() {
		r := newRig(rigOptions{lone: true, campaign: gameText + "variable \"key\" {\ndefault = \"open-sesame\"\nsensitive = true\n}\n"})
		_, answer := send("POST", r.url+"/api/call/set", `{"path":"text","value":"say open-sesame"}`, "Authorization", "Bearer "+token)
		_, seen := send("POST", r.url+"/api/call/observe", "", "Authorization", "Bearer "+token)
		Expect(answer + seen).To(And(ContainSubstring("say "), Not(ContainSubstring("open-sesame"))))
	})

	It("loses only that call to a panic", func() {
		agent := newRig(rigOptions{lone: true}).owner()
		Expect(agent.command("play.panic")).To(fail(engines.CodeInternal, "the parlour broke"))
		Expect(agent.do("choose", args{"number": 1})).To(say("Left"))
	})
})
