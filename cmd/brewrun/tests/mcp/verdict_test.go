package mcp_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("fails a session with a finding, whose repro fails until the game is mended", func() {
	project := newCellar()
	project.Env = []string{"CELLAR_BUG=blocked-path"}
	scout := newAgent(project, "campaign.hcl")
	scout.try("navTo", args{"target": "Props/Chest"})
	Expect(scout.do("finding", args{"title": "Blocked"})).To(ContainSubstring("confirmed: brewrun-out/agent/repro/blocked.hcl"))
	Expect(scout.Close()).To(MatchError("exit status 1"))

	Expect(project.Expect(1, "brewrun-out/agent/repro/blocked.hcl").Output()).To(ContainSubstring("not-arrived"))
	project.Env = []string{"CELLAR_BUG=none"}
	project.Expect(0, "brewrun-out/agent/repro/blocked.hcl")
})

var _ = It("refuses a message past its limit, on stdio", func() {
	cmd := newCellar().Command("mcp", "campaign.hcl")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"` + strings.Repeat("x", 4<<20) + "\"}\n")
	said, err := cmd.CombinedOutput()
	Expect(err).To(MatchError("exit status 2"))
	Expect(string(said)).To(ContainSubstring("4 MiB"))
})
