package unreal_test

import (
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

const (
	token     = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	tokenFile = "Saved/MCP/capability-token"
	section   = "[/Script/McpAutomationBridge.McpAutomationBridgeSettings]\r\n"
	// unpaced lifts the limit on both sides, for specs that are not about it.
	unpaced = 12000
)

// With BE_UNREAL set, the test binary is an editor for brewrun to launch.
func TestMain(m *testing.M) {
	if os.Getenv("BE_UNREAL") == "" {
		os.Exit(m.Run())
	}
	if os.WriteFile(tokenFile, []byte(token), 0o600) == nil {
		if _, err := unrealtest.Start(unrealtest.Options{Address: "127.0.0.1:" + os.Getenv("MCP_NATIVE_PORT"), Token: token}); err == nil {
			time.Sleep(clitest.Patience)
		}
	}
	os.Exit(1)
}

func TestUnreal(t *testing.T) { clitest.RunSuite(t, "unreal") }

// editor is a mock, and the project that it has open.
type editor struct {
	*unrealtest.Editor
	*clitest.Project
}

func startEditor(options unrealtest.Options) editor {
	GinkgoHelper()
	folder := clitest.NewProject(map[string]string{"Cellar.uproject": "{}", tokenFile: token + "\r\n", "Saved/Logs/Cellar.log": "\uFEFFLog file open\r\n"})
	options.Token, options.LogFile = token, folder.Path("Saved/Logs/Cellar.log")
	if options.CallsPerMinute == 0 {
		options.CallsPerMinute = unpaced
	}
	mock, err := unrealtest.Start(options)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(io.Closer(mock).Close)
	folder.Write("Config/DefaultGame.ini", fmt.Sprintf("%sNativeMCPPort=%d\r\n", section, mock.Port))
	return editor{mock, folder}
}

var scenario, failWith = clitest.Scenario, clitest.FailWith

func game(attributes string) string {
	return fmt.Sprintf("game \"g\" {\nengine = \"unreal\"\nproject = \".\"\ncalls_per_minute = %d\nreset {\nrestart {}\n}\n%s\n}\n", unpaced, clitest.Spread(attributes))
}

func pass() OmegaMatcher { return HaveField("Error", BeNil()) }

func example() string { return (&clitest.Project{Dir: clitest.Root()}).Read("campaigns/unreal.hcl") }

type hook = func(*unrealtest.Game, string, map[string]any) unrealtest.Mishap

// on does something at each call of an action, or of a type of input, and counts them from 1.
func on(subject string, do func(game *unrealtest.Game, count int) unrealtest.Mishap) hook {
	count := 0
	return func(game *unrealtest.Game, action string, params map[string]any) unrealtest.Mishap {
		if action != subject && params["type"] != subject {
			return unrealtest.None
		}
		count++
		return do(game, count)
	}
}

// inTurn has these happen to the first calls of an action.
func inTurn(subject string, mishaps ...unrealtest.Mishap) hook {
	return on(subject, func(_ *unrealtest.Game, count int) unrealtest.Mishap {
		if count > len(mishaps) {
			return unrealtest.None
		}
		return mishaps[count-1]
	})
}

// bugs plants one at each walk, in order.
func bugs(plant ...func(*unrealtest.Game)) hook {
	return on("control_editor.playtest", func(game *unrealtest.Game, count int) unrealtest.Mishap {
		game.WalkEnds, game.ScriptErrors, game.Jammed, game.CameraLocked = "", nil, false, false
		plant[count-1](game)
		return unrealtest.None
	})
}

const (
	walk = "navTo { target = \"Chest\" }\n"
	open = walk + "choose { label = \"Open\" }\n"
)
