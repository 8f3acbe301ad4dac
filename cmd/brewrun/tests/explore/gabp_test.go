package explore_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
	"github.com/brewrun/brewrun/hcl"
)

const brewArgument = "serve-brew"

// serveBrew is a game that can restart but not save. With the bug, one order of its four ingredients sours the brew.
func serveBrew(bug bool) {
	var mu sync.Mutex
	var added []string
	left := func() []string {
		return slices.DeleteFunc([]string{"water", "malt", "hops", "yeast"}, func(one string) bool { return slices.Contains(added, one) })
	}
	bridge := server.New(server.Options{AgentID: "brew", App: wire.Program{Name: "Brew", Version: "1"}, Token: os.Getenv(wire.EnvToken)})
	type args struct {
		Number int `json:"number,omitempty"`
	}
	offer := func(name string, run func(args) any) {
		server.Handle(bridge, server.Tool{Name: "playtest/" + name, Title: name, Description: name}, func(_ context.Context, in args) (any, error) {
			mu.Lock()
			defer mu.Unlock()
			return run(in), nil
		})
	}
	offer("restart", func(args) any { added = nil; return struct{}{} })
	offer("choose", func(in args) any { added = append(added, left()[in.Number-1]); return struct{}{} })
	offer("dump", func(args) any {
		return map[string]any{"added": len(added), "sour": bug && slices.Equal(added, []string{"yeast", "malt", "hops"})}
	})
	offer("observe", func(args) any {
		view := engines.View{Location: "Kettle", Choices: []engines.Choice{}, Inputs: []engines.Input{}}
		for i, one := range left() {
			view.Choices = append(view.Choices, engines.Choice{Number: i + 1, Label: one})
		}
		return view
	})
	_ = bridge.ServeLaunched(context.Background(), os.Getenv, os.Stdin, os.Stdout)
	os.Exit(0)
}

func launching(command, more string) *clitest.Project {
	return clitest.NewProject(map[string]string{
		"campaign.hcl": fmt.Sprintf("variable \"bug\" {}\ngame \"g\" {\nengine = \"gabp\"\nlaunch { command = [%s, var.bug] }\n%s\n}\n", command, more),
	})
}

var _ = Describe("exploring a GABP game", func() {
	sandbox := func() *clitest.Project {
		return launching(`brewrun.executable, "sandbox", "--bug"`, `endings = "state.ended"`)
	}

	DescribeTable("finds the sandbox's", func(bug, budget, finding, code string) {
		project := sandbox()
		project.Expect(1, "explore", "campaign.hcl", "--var", "bug="+bug, "--budget", budget)
		report := project.Report()
		Expect(found(report)).To(ConsistOf(finding))
		repro := repros(report)[0]
		Expect(clitest.WithoutEachMove(project.Read(repro), "1s")).To(HaveLen(4))
		Expect(failures(project, 1, repro)).To(ConsistOf(code))
		project.Expect(0, repro, "--var", "bug=none", "--out", "mended")
	},
		Entry("soft lock", "soft-lock", "600", "soft-lock Well Room", "not-reached"),
		Entry("game error", "game-error", "200", "error Well Room", "game-error"),
	)

	It("finds an invariant that one order of choices breaks, with restart but no save", func() {
		self, err := os.Executable()
		Expect(err).NotTo(HaveOccurred())
		project := launching(hcl.Quote(self)+", "+hcl.Quote(brewArgument), "endings = \"state.added == 4\"\ninvariant \"sweet\" { that = \"!state.sour\" }")
		project.Expect(1, "explore", "campaign.hcl", "--var", "bug=true", "--budget", "2000")
		report := project.Report()
		Expect(found(report)).To(ConsistOf("invariant Kettle"))
		Expect(report.Findings[0].Detail).To(ContainSubstring(`there: choose "yeast" › choose "malt" › choose "hops"` + "\n"))
		Expect(failures(project, 1, repros(report)[0])).To(ConsistOf("invariant-broken"))
		project.Expect(0, repros(report)[0], "--var", "bug=false", "--out", "mended")
	})

	DescribeTable("refuses", func(code int, message string, args ...string) {
		Expect(sandbox().Expect(code, append([]string{"explore"}, args...)...).Output()).To(ContainSubstring(message))
	},
		Entry("a bad budget", 2, `"soon" is neither a time`, "campaign.hcl", "--budget", "soon"),
		Entry("an unknown game", 2, `there is no game "h"`, "campaign.hcl", "--var", "bug=none", "--game", "h"),
		Entry("a story that is not there", 2, "story.html", "story.html"),
		Entry("a game that will not start", 3, "exited while starting", "campaign.hcl", "--var", "bug=unheard-of"),
	)
})
