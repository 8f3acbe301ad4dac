package unity_test

import (
	"context"
	"encoding/json"
	"net"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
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

var scenario, failWith = clitest.Scenario, clitest.FailWith

func example() string { return (&clitest.Project{Dir: clitest.Root()}).Read("campaigns/unity.hcl") }
