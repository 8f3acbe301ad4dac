package gabp_test

import (
	"encoding/json"
	"fmt"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = It("lets GABS drive the sandbox", func(ctx SpecContext) {
	gabs := clitest.Peer("gabs")
	folder := clitest.NewProject(map[string]string{"config.json": fmt.Sprintf(
		`{"version":"1.0","games":{"cellar":{"id":"cellar","name":"Cellar","launchMode":"DirectPath","target":%q,"args":["sandbox"]}}}`, clitest.Binary())})
	transport := &mcp.CommandTransport{Command: exec.Command(gabs, "server", "stdio", "--configDir", folder.Dir)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "spec", Version: "1"}, nil).Connect(ctx, transport, nil)
	Expect(err).NotTo(HaveOccurred())
	defer session.Close()
	ask := func(name string, args map[string]any) string {
		GinkgoHelper()
		args["gameId"] = "cellar"
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
		Expect(err).NotTo(HaveOccurred())
		text, _ := json.Marshal(result)
		return string(text)
	}
	use := func(tool string, args map[string]any) string {
		return ask("games_call_tool", map[string]any{"tool": tool, "arguments": args})
	}

	defer ask("games_kill", map[string]any{}) // its games outlive it
	Expect(ask("games_start", map[string]any{})).To(ContainSubstring("started_connected"))
	Expect(use("playtest/nav_to", map[string]any{"target": "Props/Chest"})).To(ContainSubstring(`"arrived":true`))
	use("playtest/choose", map[string]any{"number": 1})
	Expect(use("playtest/dump", map[string]any{})).To(ContainSubstring(`"inventory":["Key"]`))
	use("sandbox/raise", map[string]any{"text": "boom"})
	Expect(use("playtest/restart", map[string]any{})).To(ContainSubstring("blocked_by_attention"))
})
