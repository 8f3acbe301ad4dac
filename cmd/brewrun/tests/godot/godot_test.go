package godot_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestGodot(t *testing.T) { clitest.RunSuite(t, "godot") }

const token = "0123456789abcdef0123456789abcdef"

// startDisplay returns the DISPLAY of a virtual screen that lasts for the container.
func startDisplay() string {
	server := exec.Command(clitest.Program("Xvfb"), "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24")
	output, err := server.StdoutPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(server.Start()).To(Succeed())
	DeferCleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	Expect(err).NotTo(HaveOccurred())
	return ":" + strings.TrimSpace(number)
}

var _ = Describe("a Godot game", Ordered, ContinueOnFailure, func() {
	var display, game string
	BeforeAll(func() {
		if runtime.GOOS != "linux" {
			clitest.Absent("the Godot specs need Xvfb, on Linux")
		}
		clitest.Program("godot3")
		display, game = startDisplay(), filepath.Join(clitest.Root(), "campaigns", "godot")
	})
	command := func() string {
		return fmt.Sprintf(`command = ["godot3", "--path", %q, "--audio-driver", "Dummy"]`, game)
	}
	project := func(campaign string) *clitest.Project {
		folder := clitest.NewProject(map[string]string{"campaign.hcl": campaign})
		folder.Env = []string{"DISPLAY=" + display, "XDG_DATA_HOME=" + folder.Path("data")}
		return folder
	}
	playing := func(steps string) *clitest.Project {
		return project(fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\nlaunch { %s }\n}\nscenario \"s\" {\n%s\n}\n", command(), steps))
	}
	failure := func(folder *clitest.Project, code, message string) {
		GinkgoHelper()
		Expect(folder.Report().Scenarios[0].Error).To(And(HaveField("Code", code), HaveField("Message", ContainSubstring(message))))
	}

	It("passes the demo, with only its command changed", func() {
		demo, err := os.ReadFile(filepath.Join(game, "..", "demo.hcl"))
		Expect(err).NotTo(HaveOccurred())
		campaign := regexp.MustCompile(`command = .*`).ReplaceAllLiteralString(string(demo), command())
		Expect(campaign).NotTo(ContainSubstring("brewrun.executable"))
		project(campaign).Expect(0, "campaign.hcl")
	})

	It("matches its baselines on a rerun, also after an orbit and a load, until the light changes", func() {
		const steps = `
			navTo { target = "Props/Chest" }
			save {}
			# detour
			capture "chest" { baseline = true }
			dump "state" { baseline = true }`
		folder := playing(steps)
		plain := folder.Read("campaign.hcl")
		folder.Expect(0, "campaign.hcl", "--update-baselines")
		folder.Write("campaign.hcl", strings.Replace(plain, "# detour", "choose { label = \"Open\" }\norbit {\ntarget = \"Props/Chest\"\nyaws = [60]\n}\nload {}", 1))
		folder.Expect(0, "campaign.hcl", "--repeat", "2")
		folder.Write("campaign.hcl", strings.Replace(plain, `"Dummy"`, `"Dummy", "--night"`, 1))
		folder.Expect(1, "campaign.hcl")
		failure(folder, "baseline-mismatch", "differ from the baseline")
	})

	DescribeTable("fails its own campaign", func(bug, code, message string) {
		folder := project("")
		folder.Expect(1, game, "--var", "bug="+bug)
		failure(folder, code, message)
	},
		Entry("on a wall that cuts the navigation mesh", "blocked-path", "not-arrived", "no path leads there"),
		Entry("on a wall that the mesh knows nothing of", "invisible-wall", "not-arrived", "Walls/Invisible is in the way"),
		Entry("on an error of the game", "game-error", "game-error", "no sound"),
	)

	It("fails on a script error that its bridge never sees, in a game that was left running too", func() {
		folder := playing("navTo { target = \"Props/Chest\" }\nchoose { label = \"Open\" }")
		folder.Env = append(folder.Env, "CELLAR_BUG=script-error")
		fails := func() string {
			result := folder.Expect(1, "campaign.hcl")
			failure(folder, "game-error", "'play'")
			Expect(folder.Report().Scenarios[0].Error.Detail).To(ContainSubstring("res://cellar.gd"))
			return result.Stderr
		}
		fails()
		DeferCleanup(folder.Command("games", "kill").Run)
		folder.Expect(0, "games", "start")
		Expect(fails()).To(ContainSubstring("left running"))
	})

	// byHand starts a copy of the game as its developer would, and waits until it has printed the words.
	byHand := func(folder *clitest.Project, path, words string) (address string) {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		Expect(free.Close()).To(Succeed())
		_, port, _ := net.SplitHostPort(free.Addr().String())
		// Godot 3.2 keeps no log until an earlier run has made this folder.
		folder.Write("data/godot/app_userdata/The Golden Yeast/logs/.keep", "")
		godot := exec.Command("godot3", "--path", path, "--audio-driver", "Dummy")
		godot.Env = slices.Concat(os.Environ(), folder.Env, []string{"GABP_SERVER_PORT=" + port, "GABP_TOKEN=" + token, "CELLAR_BUG=script-error"})
		running, err := gexec.Start(godot, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { running.Kill().Wait(clitest.Patience) })
		Eventually(running.Err).Should(gbytes.Say(words))
		return free.Addr().String()
	}
	dial := func(address string) error {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	}

	It("fails on a script error when it is attached to", func() {
		folder := project("")
		address := byHand(folder, game, "GABP")
		Eventually(dial).WithArguments(address).Should(Succeed())
		folder.Write("campaign.hcl", fmt.Sprintf(`
			game "g" {
			  engine  = "gabp"
			  address = %q
			  token   = %q
			}
			scenario "breaks" {
			  navTo { target = "Props/Chest" }
			  choose { label = "Open" }
			}
			scenario "is sound" {
			  navTo { target = "Props/Well" }
			}`, address, token))
		folder.Expect(1, "campaign.hcl")
		failure(folder, "game-error", "on a null instance. (res://cellar.gd:")
		Expect(folder.Report().Totals.Passed).To(Equal(1))
	})

	It("cannot be attached to while it keeps no log", func() {
		folder := project("")
		Expect(os.CopyFS(folder.Path("game"), os.DirFS(game))).To(Succeed())
		folder.Write("game/override.cfg", "[logging]\nfile_logging/enable_file_logging.pc=false\n")
		Expect(dial(byHand(folder, folder.Path("game"), "not listening"))).NotTo(Succeed())
	})

	It("has a bridge that fails no MUST", func() {
		result := project("").Expect(0, "conform", "gabp", "--call-timeout", "1m", "--", "godot3", "--path", game, "--audio-driver", "Dummy")
		Expect(result.Stdout).To(And(
			ContainSubstring("strict GABP 1.1: passes (55 passed, 0 failed, 1 warned, 6 skipped)"),
			ContainSubstring("playtest profile: passes (12 passed, 0 failed, 0 warned, 7 skipped)"),
		))
	})

	It("does not arrive at a goal that Godot moves onto the mesh", func() {
		folder := playing(`navTo { position = { x = 8, y = 0, z = 30 } }`)
		folder.Expect(1, "campaign.hcl")
		failure(folder, "not-arrived", "off the navigation mesh")
	})
})
