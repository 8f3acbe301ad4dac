package docs_test

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// runnable says how each kind of example is run, by the words after its fence.
var runnable = map[string]func(*reader, string){
	"hcl":     (*reader).play,
	"sh":      (*reader).shell,
	"console": (*reader).transcript,

	"hcl baselines":       (*reader).save, // the commands that follow play it
	"sh background":       (*reader).serve,
	"sh stand-in":         (*reader).shellInCheckout,
	"json mcp-settings":   (*reader).connectClient,
	"json unity-settings": (*reader).openUnityWith,
	"text diagram":        func(*reader, string) {},
}

// unrunnable lists the examples that cannot be run as they stand, and what is done instead.
var unrunnable = map[string]struct {
	reason string
	check  func(*reader, string)
}{
	"hcl steam":        {"needs Steam", (*reader).check},
	"hcl unity-editor": {"needs a real Unity Editor", (*reader).check},
	"hcl model":        {"needs a model", (*reader).check},
	"sh cluster": {"needs a Kubernetes cluster", func(r *reader, text string) {
		r.Write("example.sh", text)
		r.shell("bash -n example.sh")
		for _, job := range regexp.MustCompile(` job (\S+)`).FindAllStringSubmatch(text, -1) {
			Expect(checkout().Read("docs/ci/kubernetes.yml")).To(ContainSubstring("\n  name: " + job[1] + "\n"))
		}
	}},
	"sh install": {"would build brewrun again; make release tries it", func(r *reader, text string) {
		r.shellInCheckout(strings.ReplaceAll(text, "go install", "go list -find"))
	}},
	"sh checkout": {"would build brewrun again, and run this suite and the demo's", func(r *reader, text string) {
		r.shell(strings.NewReplacer("go run ./cmd/brewrun", "brewrun --list", "make ", `make --dry-run -C "$CHECKOUT" `).Replace(text))
	}},
}

// connectClient starts the server as an MCP client would, and plays a step.
func (r *reader) connectClient(text string) {
	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	Expect(json.Unmarshal([]byte(text), &settings)).To(Succeed())
	server := settings.MCPServers["brewrun"]
	Expect(server.Command).To(Equal("brewrun"))
	r.Expect(0, "init")
	ctx := patience()
	client := must(mcp.NewClient(&mcp.Implementation{Name: "reader"}, nil).Connect(ctx, &mcp.CommandTransport{Command: r.Command(server.Args...)}, nil))
	defer client.Close()
	answer := must(client.CallTool(ctx, &mcp.CallToolParams{Name: "observe"}))
	Expect(answer.Content).To(ContainElement(HaveField("Text", ContainSubstring("Brewhouse"))))
}

func patience() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), clitest.Patience)
	DeferCleanup(cancel)
	return ctx
}
