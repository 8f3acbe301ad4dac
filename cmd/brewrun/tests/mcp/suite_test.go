package mcp_test

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestMCP(t *testing.T) { clitest.RunSuite(t, "agents from the command line") }

const cellar = `
game "cellar" {
  engine = "gabp"
  launch { command = [brewrun.executable, "sandbox", "--bug", env("CELLAR_BUG")] }
}

lease "playtest" { ttl = "1h" }

scenario "to the chest" {
  window "playtest" {
    navTo { target = "Props/Chest" }
    dump "chest" { target = "Props/Chest" }
    assert { that = "!result.chest.open" }
  }
}
`

type args = map[string]any

func newCellar() *clitest.Project {
	project := clitest.NewProject(map[string]string{"campaign.hcl": cellar})
	project.Env = []string{"CELLAR_BUG=none"}
	return project
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// agent is `brewrun mcp` behind the SDK's own client.
type agent struct {
	*sdk.ClientSession
	process *exec.Cmd
}

func newAgent(project *clitest.Project, arguments ...string) agent {
	GinkgoHelper()
	process, stderr := project.Command(append([]string{"mcp"}, arguments...)...), gbytes.NewBuffer()
	process.Stderr = stderr
	transport := &sdk.CommandTransport{Command: process, TerminateDuration: clitest.Patience}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "spec"}, nil).Connect(context.Background(), transport, nil))
	DeferCleanup(func() {
		_ = session.Close()
		Expect(string(stderr.Contents())).NotTo(ContainSubstring("DATA RACE"))
	})
	return agent{session, process}
}

var unfinished = regexp.MustCompile(`^Not finished(?s:.*)id "(job-\w+)"`)

// try follows a call through any jobs, as on a slow machine.
func (a agent) try(tool string, given args) (*sdk.CallToolResult, string) {
	GinkgoHelper()
	result := must(a.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: given}))
	text := result.Content[0].(*sdk.TextContent).Text
	if job := unfinished.FindStringSubmatch(text); job != nil {
		return a.try("job", args{"id": job[1]})
	}
	return result, text
}

func (a agent) do(tool string, given args) string {
	GinkgoHelper()
	result, text := a.try(tool, given)
	Expect(result.IsError).To(BeFalse(), text)
	return text
}

// server is brewrun listening on HTTP.
type server struct {
	*gexec.Session
	url, tokenFile, token string
}

func startServer(project *clitest.Project, arguments ...string) server {
	GinkgoHelper()
	session := project.Start(arguments...)
	Eventually(session.Err).Should(gbytes.Say(`token is in .*\n`))
	said := regexp.MustCompile(`at (\S+)\n.* is in (.*)\n`).FindStringSubmatch(string(session.Err.Contents()))
	return server{session, said[1], said[2], string(must(os.ReadFile(said[2])))}
}

func (s server) stop() clitest.Result {
	GinkgoHelper()
	s.Interrupt()
	return clitest.Finish(s.Session)
}
