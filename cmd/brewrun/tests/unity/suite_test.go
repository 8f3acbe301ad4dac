package unity_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
	"github.com/brewrun/brewrun/reporters"
)

func TestUnity(t *testing.T) { clitest.RunSuite(t, "unity") }

var compiler = &unitytest.Builder{}

var _ = AfterSuite(compiler.Close)

func builder() *unitytest.Builder {
	GinkgoHelper()
	compiler.Package, compiler.Root = filepath.Join(clitest.Root(), "unity-package"), clitest.Tool("conda/dotnet/lib/dotnet")
	compiler.Cache = filepath.Join(clitest.Tool("."), "unity-build")
	return compiler
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func patience() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), clitest.Patience)
	DeferCleanup(cancel)
	return ctx
}

// editor is a console host, and the project that it has open.
type editor struct {
	*unitytest.Editor
	folder *clitest.Project
	output *gbytes.Buffer
}

func startEditor(settings map[string]any) editor {
	GinkgoHelper()
	e := editor{folder: clitest.NewProject(nil), output: gbytes.NewBuffer()}
	e.Editor = must(unitytest.StartEditor(must(builder().Host()), e.folder.Dir, settings, e.output))
	DeferCleanup(e.Close)
	if settings["autoStart"] != false {
		Expect(e.Await(patience())).To(Succeed())
	}
	return e
}

func (e editor) ask(verb string, args map[string]any) (data map[string]any) {
	GinkgoHelper()
	Expect(e.Client().Act(patience(), verb, args, &data)).To(Succeed())
	return data
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func freePort() json.Number { return json.Number(strings.TrimPrefix(freeAddress(), "127.0.0.1:")) }

const watches = `
watch "player" { target = "Player" }
watch "chest" { target = "Props/Chest" }
`

func game(attributes string) string {
	return "game \"g\" {\nengine = \"unity\"\n" + attributes + "\n}\n"
}

// scenario takes steps on a line each, with semicolons between their attributes.
func scenario(name, steps string) string {
	return fmt.Sprintf("scenario %q {\n%s\n}\n", name, strings.NewReplacer("{ ", "{\n", " }", "\n}", "; ", "\n").Replace(steps))
}

func play(folder *clitest.Project, code int, campaign string) map[string]reporters.ScenarioReport {
	GinkgoHelper()
	folder.Write("campaign.hcl", campaign)
	folder.Expect(code, "campaign.hcl")
	scenarios := map[string]reporters.ScenarioReport{}
	for _, played := range folder.Report().Scenarios {
		scenarios[played.Name] = played
	}
	return scenarios
}

func failWith(code, message string) OmegaMatcher {
	return HaveField("Error", And(Not(BeNil()), HaveField("Code", code), HaveField("Message", ContainSubstring(message))))
}

func example() string { return (&clitest.Project{Dir: clitest.Root()}).Read("campaigns/unity.hcl") }
