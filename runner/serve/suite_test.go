package serve_test

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/loopback"
	"github.com/brewrun/brewrun/runner/serve"
	"github.com/brewrun/brewrun/steps"
)

func TestServe(t *testing.T) { clitest.RunSuite(t, "serve") }

const (
	token    = "a-token-of-the-spec"
	gameText = "game \"g\" { engine = \"parlour\" }\n"
	roles    = `
lease "playtest" { allow = ["observe", "choose", "call:play.*"] }
lease "plain" {}
lease "spoilt" { spoilers = true }
lease "keeper" { allow = ["observe", "games_stop"] }
lease "brief" {
  ttl   = "300ms"
  allow = ["observe", "call:play.*"]
}
lease "capped" {
  max   = "300ms"
  allow = ["observe", "call:play.*"]
}
`
)

type args = map[string]any

// rig is a host behind real loopback HTTP.
type rig struct {
	*clitest.Project
	game *parlour
	host *host.Host
	url  string
	// lone is the owner of a host that is not shared.
	lone *host.Agent
}

type rigOptions struct {
	campaign string
	lone     bool
	patience time.Duration
	steps    steps.Registry
}

func newRig(with rigOptions) *rig {
	GinkgoHelper()
	r := &rig{game: &parlour{labels: []string{"Left", "Right"}, proceed: make(chan struct{})}}
	r.Project = clitest.NewProject(map[string]string{"play/c.hcl": cmp.Or(with.campaign, gameText) + roles})
	masker, registry := mask.New(), append(append(steps.Standard(), runner.FindingStep), with.steps...)
	var diags hcl.Diagnostics
	r.host, diags = host.New(host.Options{
		Path: "play/c.hcl", Mask: masker, Shared: !with.lone, Patience: with.patience,
		Load: hcl.Options{Engines: []engines.Engine{r.game}, Steps: registry, Dir: r.Dir, Conceal: masker.Add, LookupEnv: func(string) (string, bool) { return "", false }},
		OpenStage: func(dir string, live ...reporters.Sink) (*runner.Stage, error) {
			folder, err := output.Open(cmp.Or(dir, filepath.Join(r.Dir, "out")), output.Options{Mask: masker, Live: live})
			return &runner.Stage{Steps: registry, Output: folder, Mask: masker}, err
		},
	})
	Expect(diags.String()).To(BeEmpty())
	if with.lone {
		r.lone = must(r.host.Join(host.Identity{Connected: true}))
		DeferCleanup(r.lone.Leave) // its turn on an attached game would hold up later specs
	}
	server := must(loopback.Serve("", serve.Routes(r.host, serve.Options{Token: token, Mask: masker, Lone: r.lone})))
	r.url = server.URL
	DeferCleanup(func() {
		server.Close()
		_, _, _ = r.host.Close()
		Expect(r.game.count(&r.game.closed, 0)).To(Equal(r.game.count(&r.game.opened, 0)), "every game is closed")
	})
	return r
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// report ends the session.
func (r *rig) report() reporters.Report {
	GinkgoHelper()
	Expect(r.host.Close()).Error().NotTo(HaveOccurred())
	return r.ReportIn("out")
}

// party is a client, and the handle that it passes.
type party struct {
	*serve.Client
	handle string
}

func (r *rig) client(identity host.Identity) *party {
	return &party{Client: &serve.Client{Address: serve.Address{URL: r.url, Token: token}, Identity: identity}}
}

func (r *rig) owner() *party                    { return r.client(host.Identity{}) }
func (r *rig) as(name, role string) *party      { return r.client(host.Identity{Name: name, Role: role}) }
func (r *rig) tester(name string) *party        { return r.as(name, "playtest") }
func (r *rig) status() string                   { return r.owner().lease("status").Text }
func (p *party) lease(action string) host.Reply { return p.do("lease", args{"action": action}) }
func (p *party) command(name string) host.Reply { return p.do("call", args{"name": name}) }

func (p *party) do(tool string, given args) host.Reply {
	return p.doWithin(context.Background(), tool, given)
}

func (p *party) doWithin(ctx context.Context, tool string, given args) host.Reply {
	sent := args{"lease": p.handle}
	for name, value := range given {
		sent[name] = value
	}
	return p.Call(ctx, host.Request{Tool: tool, Args: sent})
}

// hold blocks until the party has the game.
func (p *party) hold() *party {
	GinkgoHelper()
	reply := p.lease("acquire")
	Expect(reply).To(say("You hold"))
	p.handle = reply.Lease
	return p
}

// ask takes the game or a place in its queue, without waiting.
func (p *party) ask() host.Reply {
	reply := p.do("lease", args{"action": "acquire", "wait": "1ms"})
	p.handle = reply.Lease
	return reply
}

// connect makes the party a held stream, which the returned function drops.
func (p *party) connect() (drop func()) {
	GinkgoHelper()
	ctx, drop := context.WithCancel(context.Background())
	DeferCleanup(drop)
	Expect(p.Connect(ctx)).To(Succeed())
	return drop
}

func later(call func() host.Reply) <-chan host.Reply {
	answer := make(chan host.Reply, 1)
	go func() { answer <- call() }()
	return answer
}

func replyText(code engines.Code, parts []string) types.GomegaMatcher {
	matchers := []types.GomegaMatcher{HavePrefix("<" + string(code) + ">")}
	for _, part := range parts {
		matchers = append(matchers, ContainSubstring(part))
	}
	return WithTransform(func(reply host.Reply) string {
		return "<" + cmp.Or(reply.Error, &reporters.Error{}).Code + ">" + reply.Text
	}, And(matchers...))
}

func say(parts ...string) types.GomegaMatcher { return replyText("", parts) }

func fail(code engines.Code, parts ...string) types.GomegaMatcher { return replyText(code, parts) }

type bearer struct{}

func (bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(request)
}

// mcp connects the SDK's own client.
func (r *rig) mcp(query string, options *sdk.ClientOptions) *sdk.ClientSession {
	GinkgoHelper()
	transport := &sdk.StreamableClientTransport{Endpoint: r.url + "/mcp" + query, HTTPClient: &http.Client{Transport: bearer{}}, MaxRetries: -1}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "spec"}, options).Connect(context.Background(), transport, nil))
	DeferCleanup(func() { _ = session.Close() })
	return session
}
