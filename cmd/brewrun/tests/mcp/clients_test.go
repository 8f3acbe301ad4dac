package mcp_test

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/png"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// nodeCommand prepares a script to run with the official packages at hand.
func nodeCommand(project *clitest.Project, script string, arguments ...string) *exec.Cmd {
	GinkgoHelper()
	cmd := exec.Command(clitest.Tool("conda/node22/bin/node"), append([]string{script}, arguments...)...)
	cmd.Dir, cmd.Stderr = project.Dir, GinkgoWriter
	cmd.Env = append(append(os.Environ(), project.Env...), "NODE_PATH="+clitest.Tool("npm/mcp/node_modules"), "HOME="+project.Dir)
	return cmd
}

// node runs a script, and returns its output.
func node(project *clitest.Project, script string, arguments ...string) []byte {
	GinkgoHelper()
	out, err := nodeCommand(project, script, arguments...).Output()
	Expect(err).NotTo(HaveOccurred(), "%s", out)
	return out
}

// expectPortable holds a schema to the subset that every client and model accepts.
func expectPortable(schema any, at string) {
	GinkgoHelper()
	Expect(schema).To(BeAssignableToTypeOf(args{}), at)
	keywords := schema.(args)
	for keyword := range keywords {
		Expect(keyword).To(BeElementOf("type", "description", "properties", "required", "items", "enum", "minimum", "maximum"), at)
	}
	switch kind := keywords["type"]; kind {
	case nil:
		Expect(keywords).To(HaveKey("description"), at)
	case "array":
		expectPortable(keywords["items"], at+"[]")
	case "object":
		Expect(keywords).To(HaveKey("properties"), at)
		for name, property := range keywords["properties"].(args) {
			expectPortable(property, at+"."+name)
		}
	default:
		Expect(kind).To(BeElementOf("string", "number", "integer", "boolean"), at)
	}
}

func expectGoodList(tools []sdk.Tool) {
	GinkgoHelper()
	Expect(len(tools)).To(BeNumerically("<=", 32))
	Expect(len(must(json.Marshal(tools)))).To(BeNumerically("<", 20_000), "a model pays for the list")
	for _, name := range []string{"observe", "choose", "capture", "assert", "finding", "explore", "games_list", "games_start", "games_stop", "lease", "journal", "live_view", "campaign_record", "campaign_run"} {
		Expect(tools).To(ContainElement(HaveField("Name", name)))
	}
	for _, tool := range tools {
		Expect(tool.Name).To(And(MatchRegexp(`^[a-zA-Z][a-zA-Z0-9_]{0,39}$`), Not(Equal("agent"))))
		expectPortable(tool.InputSchema, tool.Name)
	}
}

func saying(text string) OmegaMatcher {
	return HaveField("Content", ContainElement(And(BeAssignableToTypeOf(&sdk.TextContent{}), HaveField("Text", ContainSubstring(text)))))
}

var _ = DescribeTable("the official TypeScript client lists and calls the tools", func(transport string) {
	project := newCellar()
	arguments := []string{transport, clitest.Binary(), "mcp", "campaign.hcl"}
	if transport == "http" {
		listening := startServer(project, "mcp", "campaign.hcl", "--http", "127.0.0.1:0")
		defer listening.stop()
		arguments, project.Env = []string{transport, listening.url}, append(project.Env, "TOKEN="+listening.token)
	}
	var saw struct {
		Instructions             string
		Tools                    []sdk.Tool
		Progress                 []string
		Walked, Missed, Captured sdk.CallToolResult
	}
	Expect(json.Unmarshal(node(project, must(filepath.Abs("testdata/client.cjs")), arguments...), &saw)).To(Succeed())
	expectGoodList(saw.Tools)
	Expect(saw.Instructions).To(ContainSubstring("Start with observe"))
	Expect(saw.Progress).To(ContainElement(ContainSubstring("navTo")))
	Expect(saw.Walked).To(And(saying("1. Open"), HaveField("IsError", false)))
	Expect(saw.Missed).To(And(saying(`Did you mean "Open"?`), HaveField("IsError", true)))
	Expect(saw.Captured.Content).To(HaveLen(2))
	size, _, err := image.DecodeConfig(bytes.NewReader(saw.Captured.Content[1].(*sdk.ImageContent).Data))
	Expect(size.Width, err).To(BeNumerically(">", 100))
}, Entry("over stdio", "stdio"), Entry("over HTTP", "http"))

var _ = DescribeTable("the inspector lists and calls the tools", func(transport string) {
	project := newCellar()
	target := []string{clitest.Binary(), "mcp", "campaign.hcl", "-e", "CELLAR_BUG=none", "-e", "BREWRUN_STATE=" + os.Getenv("BREWRUN_STATE")}
	if transport == "http" {
		listening := startServer(project, "mcp", "campaign.hcl", "--http", "127.0.0.1:0")
		defer listening.stop()
		target = []string{listening.url, "--header", "Authorization: Bearer " + listening.token}
	}
	inspect := func(into any, arguments ...string) {
		out := node(project, clitest.Tool("npm/mcp/node_modules/.bin/mcp-inspector"), append(append([]string{"--cli"}, target...), arguments...)...)
		Expect(json.Unmarshal(out, into)).To(Succeed())
	}
	var listed struct{ Tools []sdk.Tool }
	inspect(&listed, "--method", "tools/list", "--strict")
	expectGoodList(listed.Tools)
	var walked sdk.CallToolResult
	inspect(&walked, "--method", "tools/call", "--tool-name", "navTo", "--tool-arg", "target=Props/Chest")
	Expect(walked).To(saying("Storeroom"))
}, Entry("over stdio", "stdio"), Entry("over HTTP", "http"))

var _ = It("passes the official conformance scenarios that need no fixture tools", func() {
	project := newCellar()
	listening := startServer(project, "mcp", "campaign.hcl", "--http", "127.0.0.1:0")
	defer listening.stop()
	// The suite cannot send a token, so a proxy adds it. The Host and Origin that it sends pass through.
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.Out.URL = must(url.Parse(listening.url))
		request.Out.Header.Set("Authorization", "Bearer "+listening.token)
	}})
	defer front.Close()
	// One start of the suite runs them all. It exits with 1, for the scenarios that want its fixture tools.
	out, _ := nodeCommand(project, clitest.Tool("npm/mcp/node_modules/.bin/conformance"), "server", "--url", front.URL+"/mcp").Output()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "logging-set-level", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		Expect(string(out)).To(MatchRegexp(` %s: [1-9]\d* passed, 0 failed`, scenario))
	}
})
