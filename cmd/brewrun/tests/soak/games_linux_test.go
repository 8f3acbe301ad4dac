package soak_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

type args = map[string]any

// move is a step, as a block or as a tool's call.
type move struct {
	step string
	args args
}

func (m move) block() string {
	text := m.step + " {\n"
	for name, value := range m.args {
		text += fmt.Sprintf("%s = %s\n", name, must(json.Marshal(value)))
	}
	return text + "}\n"
}

func walk(target string) move  { return move{"navTo", args{"target": target}} }
func choose(label string) move { return move{"choose", args{"label": label}} }
func expect(that string) move  { return move{"assert", args{"that": that}} }

// game is a sound game, and the bugs that can be planted in it.
type game struct {
	name string
	// settings go in the game block, where BUG stands for the bug and LIMIT for the step's time limit.
	settings string
	files    map[string]string
	// inBrowser means that it has no process of its own.
	inBrowser, explorable bool
	// lockstep means that its state changes only by ticks, so brewrun answers a read without it.
	lockstep bool
	// realTime means that its walks take wall time.
	realTime bool
	// lap can be played any number of times, and finale then meets each of the bugs.
	lap, finale []move
	bugs        []string
}

// scenarioVariable tells which scenario a game's process is playing.
const scenarioVariable = "SOAK_SCENARIO"

func launch(env string, command ...string) string {
	return fmt.Sprintf("launch {\ncommand = %s\nenv = { %s }\n}\ninput \"mark\" {\ndefault = \"session\"\nenv = { %s = self.value }\n}\n",
		must(json.Marshal(command)), env, scenarioVariable)
}

func cellar() game {
	return game{
		name: "cellar", settings: "engine = \"gabp\"\nendings = \"state.ended\"\n" + launch("", clitest.Binary(), "sandbox", "--bug", "BUG"), explorable: true,
		lap: []move{walk("People/Brewer"), choose("Talk"), choose("Leave"), walk("Props/Cask"), expect("state.player.health > 0")},
		finale: []move{
			walk("Props/Chest"), choose("Open"), {"capture", nil}, walk("Doors/Vault"), choose("Unlock"),
			walk("Props/Yeast"), choose("Take the yeast"), expect("'Yeast' in state.player.inventory"),
		},
		bugs: []string{"blocked-path", "game-error", "crash", "freeze"},
	}
}

func tug() game {
	program := filepath.Join(GinkgoT().TempDir(), "tug")
	build := exec.Command("go", "build", "-o", program, "./campaigns/tug")
	build.Dir, build.Stderr = clitest.Root(), GinkgoWriter
	Expect(build.Run()).To(Succeed())
	tick := move{"advance", args{"ticks": 1}}
	return game{
		name: "tug", lockstep: true, settings: "engine = \"sidecar\"\nseats = []\ncall_timeout = \"LIMIT\"\n" + launch("", program, "--pace", "0", "--fault", "BUG"),
		lap:    []move{tick, expect("state.rope == 0")},
		finale: []move{tick, tick, tick, tick, tick, expect("state.tick > 5")},
		bugs:   []string{"stuck-tick", "undeclared-field", "crash", "freeze"},
	}
}

const kettlePage = `<!doctype html><title>Kettle</title><p>Stirred <span id="stirs">0</span> times. <span id="cup"></span></p>
<button onclick="stirs.textContent++">Stir</button> <button onclick="BUG; cup.textContent = 'Poured.'">Pour</button>`

func kettle() game {
	files := map[string]string{}
	for bug, script := range map[string]string{"none": "", "throws": "spill()", "freeze": "for (;;)"} {
		files["kettle/"+bug+".html"] = strings.Replace(kettlePage, "BUG", script, 1)
	}
	return game{
		name: "kettle", settings: "engine = \"web\"\npath = \"kettle/BUG.html\"\n", files: files, inBrowser: true, explorable: true,
		lap:    []move{choose("Stir"), expect("view.text contains 'Stirred'"), {"restart", nil}},
		finale: []move{{"capture", nil}, choose("Pour"), expect("view.text contains 'Poured.'")},
		bugs:   []string{"throws", "freeze"},
	}
}

const (
	unrealVariable = "SOAK_BE_UNREAL"
	unrealToken    = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	unrealRate     = 60000
)

// beUnreal makes this process an editor for brewrun to launch.
func beUnreal() {
	if _, err := unrealtest.Start(unrealtest.Options{Address: "127.0.0.1:" + os.Getenv("MCP_NATIVE_PORT"), Token: unrealToken, CallsPerMinute: unrealRate}); err != nil {
		panic(err)
	}
	select {}
}

func unreal() game {
	return game{
		name: "unreal", realTime: true, files: map[string]string{"unreal/Cellar.uproject": "{}", "unreal/Saved/MCP/capability-token": unrealToken},
		settings: fmt.Sprintf("engine = \"unreal\"\nproject = \"unreal\"\ncalls_per_minute = %d\n", unrealRate) + launch(unrealVariable+" = 1", must(os.Executable())),
		lap:      []move{{"restart", nil}, walk("Chest"), {"dump", args{"target": "Chest"}}},
		finale:   []move{choose("Open"), {"capture", nil}, {"dump", args{"target": "Chest"}}},
	}
}

func unity() game {
	builder := &unitytest.Builder{Package: filepath.Join(clitest.Root(), "unity-package")}
	builder.Root, builder.Cache = clitest.Tool("conda/dotnet/lib/dotnet"), filepath.Join(clitest.Tool("."), "unity-build")
	defer builder.Close()
	// A killed .NET process would leave its diagnostics' sockets behind.
	player := launch("DOTNET_EnableDiagnostics = 0", append(must(builder.Host()), "player", ".")...)
	return game{
		name: "unity", settings: "engine = \"unity\"\ninstant_walks = true\nwatch \"chest\" { target = \"Props/Chest\" }\n" + player,
		lap:    []move{walk("Props/Chest"), expect("!state.chest.open")},
		finale: []move{choose("Open"), {"capture", nil}, expect("state.chest.open")},
	}
}

// declare writes the game's block. A hasty game has limits that a freeze soon overruns, and a sound game may too.
func (g game) declare(bug string, hasty bool) string {
	step, start := "1m", "1m"
	if hasty {
		step, start = "1s", "10s"
	}
	if hasty && g.realTime {
		step = "4s"
	}
	settings := strings.NewReplacer("BUG", bug, "LIMIT", step).Replace(g.settings)
	return fmt.Sprintf("game %q {\nstep_timeout = %q\nstart_timeout = %q\n%s}\n", g.called(hasty), step, start, settings)
}

func (g game) called(hasty bool) string {
	if hasty {
		return g.name + "-hasty"
	}
	return g.name
}
