package docs_test

import (
	"encoding/json"
	"fmt"
	"net"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

const token = "0123456789abcdef0123456789abcdef"

// standIns are what a reader would have at hand. Each is set up when an example first has its cue.
// One that listens returns its address, which replaces the one that the manual gives for it.
var standIns = []struct {
	cue, documented string
	start           func(*reader) (address string)
}{
	{`127\.0\.0\.1:5174`, "127.0.0.1:5174", (*reader).startSandbox},
	{`(init|conform) unity|"unity"`, "127.0.0.1:8787", func(r *reader) string { return r.startUnity(nil) }},
	{`init unreal|"unreal"`, "127.0.0.1:3000", (*reader).startUnreal},
	{`(init|conform) sidecar`, "", (*reader).buildTug},
	{`xvfb-run`, "", func(*reader) string { return clitest.Program("xvfb-run") + clitest.Program("godot3") }},
	{`buildhost`, "", func(*reader) string { return unityBuilder().Root }},
	{`games start`, "", func(r *reader) string { DeferCleanup(r.Command("games", "kill", "--all").Run); return "" }},
}

// withStandIns prepares for an example, and aims it only at what this spec has started.
func (r *reader) withStandIns(text string) string {
	var swaps, removals []string
	for _, standIn := range standIns {
		if _, started := r.addresses[standIn.cue]; !started && regexp.MustCompile(standIn.cue).MatchString(text) {
			r.addresses[standIn.cue] = standIn.start(r)
		}
		if address, started := r.addresses[standIn.cue]; started && standIn.documented != "" {
			swaps, removals = append(swaps, standIn.documented, address), append(removals, standIn.documented, "")
		}
	}
	Expect(strings.NewReplacer(removals...).Replace(text)).NotTo(MatchRegexp(`127\.0\.0\.1|localhost|://`), "that address has no stand-in")
	return strings.NewReplacer(swaps...).Replace(text)
}

func (r *reader) startSandbox() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	Expect(listener.Close()).To(Succeed())
	r.Env = append(r.Env, "GABP_TOKEN="+token)
	game := (&clitest.Project{Dir: r.Dir, Env: append([]string{fmt.Sprint("GABP_SERVER_PORT=", address.Port)}, r.Env...)}).Start("sandbox")
	Eventually(func() error {
		Expect(game.ExitCode()).To(Equal(-1), "the sandbox has exited")
		conn, err := net.Dial("tcp", address.String())
		if err == nil {
			err = conn.Close()
		}
		return err
	}).Should(Succeed())
	return address.String()
}

func unityBuilder() *unitytest.Builder {
	compiler := &unitytest.Builder{Package: checkout().Path("unity-package")}
	compiler.Root, compiler.Cache = clitest.Tool("conda/dotnet/lib/dotnet"), clitest.Tool(".")+"/unity-build"
	return compiler
}

func (r *reader) startUnity(settings map[string]any) string {
	compiler := unityBuilder()
	defer compiler.Close()
	editor := must(unitytest.StartEditor(must(compiler.Host()), r.Dir, settings, GinkgoWriter))
	DeferCleanup(editor.Close)
	Expect(editor.Await(patience())).To(Succeed())
	return strings.Trim(strings.TrimPrefix(editor.URL, "http:"), "/")
}

// openUnityWith has the package read a sample of its settings.
func (r *reader) openUnityWith(text string) {
	var settings map[string]any
	Expect(json.Unmarshal([]byte(text), &settings)).To(Succeed())
	Expect(settings).To(And(HaveKeyWithValue("port", 0.0), HaveKey("autoStart")), "the stand-in must start by these settings, on a free port")
	r.startUnity(settings)
}

func (r *reader) startUnreal() string {
	editor := must(unrealtest.Start(unrealtest.Options{Token: token}))
	DeferCleanup(editor.Close)
	r.Write("Cellar.uproject", "{}")
	r.Write("Saved/MCP/capability-token", token)
	r.Write("Config/DefaultGame.ini", fmt.Sprintf("[/Script/McpAutomationBridge.McpAutomationBridgeSettings]\nNativeMCPPort=%d\n", editor.Port))
	return fmt.Sprint("127.0.0.1:", editor.Port)
}

func (r *reader) buildTug() string {
	r.shell(`go build -C "$CHECKOUT" -o "$PWD/tug" ./campaigns/tug`)
	return ""
}
