package crew

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/steps"
)

func TestCrew(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Crew")
}

var _ = Describe("The kit", func() {
	const role = ".claude/agents/brewrun-playtester.md"
	var dir string
	BeforeEach(func() { dir = GinkgoT().TempDir() })
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		Expect(err).NotTo(HaveOccurred())
		return string(data)
	}
	write := func(name, text string) {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	// install returns the parts that were not up to date.
	install := func(campaign string) map[string]string {
		statuses, err := Kit{Campaign: campaign, Steps: steps.Standard()}.Install(dir)
		Expect(err).NotTo(HaveOccurred())
		states := map[string]string{}
		for _, status := range statuses {
			if status.Err != nil {
				states[status.Name] = "failed"
			} else if status.State != Current {
				states[status.Name] = string(status.State)
			}
		}
		return states
	}

	It("is written once, and lets no lifecycle step through unasked", func() {
		Expect(install(`my "game".hcl`)).To(HaveEach(string(Missing)))
		Expect(install(`my "game".hcl`)).To(BeEmpty())
		Expect(read(".mcp.json")).To(MatchJSON(`{"mcpServers": {"brewrun": {"command": "brewrun", "args": ["mcp", "my \"game\".hcl"]}}}`))
		Expect(read(".claude/settings.json")).To(And(ContainSubstring(`__choose"`), Not(ContainSubstring(`__set"`)), Not(ContainSubstring(`__call"`))))
		Expect(read("opencode.json")).To(MatchRegexp(`(?s)"brewrun_\*": "ask".*"brewrun_choose": "allow"`))
		for _, prompt := range Prompts() {
			Expect(prompt.Text).NotTo(BeEmpty(), prompt.Name)
		}
	})

	It("updates what it wrote, and nothing that was edited or that a newer one wrote", func() {
		install("old.hcl")
		stamped := func(content, version string) string {
			return strings.Replace(stampComment(content), "version=1", "version="+version, 1) + content
		}
		edited := read(role) + "Be brief.\n"
		write(role, edited)
		write(".claude/commands/brewrun-start.md", stamped("older\n", "0"))
		write(".claude/commands/brewrun-validate.md", stamped("newer\n", "10"))
		write(".claude/commands/brewrun-playtest.md", "mine\n")
		write(".opencode/commands/brewrun-start.md", byteOrderMark+strings.ReplaceAll(read(".opencode/commands/brewrun-start.md"), "\n", "\r\n"))
		write(".mcp.json", strings.Replace(read(".mcp.json"), `"mcp",`, `"mcp", "--live",`, 1))
		Expect(install("new.hcl")).To(Equal(map[string]string{
			role: "edited by you", ".claude/commands/brewrun-start.md": "outdated", ".claude/commands/brewrun-validate.md": "from a newer brewrun",
			".claude/commands/brewrun-playtest.md": "your own", ".mcp.json mcpServers.brewrun": "edited by you",
			".cursor/mcp.json mcpServers.brewrun": "outdated", "opencode.json mcp.brewrun": "outdated", ".codex/config.toml mcp_servers.brewrun": "outdated",
		}))
		Expect(read(role)).To(Equal(edited))
		Expect(read(".mcp.json")).To(ContainSubstring("--live"))
		Expect(read(".claude/commands/brewrun-start.md")).NotTo(ContainSubstring("older"))
		Expect(read(".codex/config.toml")).To(And(ContainSubstring("new.hcl"), Not(ContainSubstring("old.hcl"))))
	})

	It("adds its entries to the user's settings, which stay as they were saved", func() {
		const own = "\r\n  // my model\r\n  \"model\": \"x\",\r\n  \"permission\": \"deny\",\r\n}\r\n"
		write("opencode.jsonc", byteOrderMark+"{"+own)
		write(".codex/config.toml", "# mine\n[mcp_servers.other]\ncommand = \"x\"")
		write(".mcp.json", `{"mcpServers": {"brewrun": {"command": "mine"}}}`)
		write(".cursor/mcp.json", `{"mcpServers": `)
		before, _ := os.Stat(filepath.Join(dir, "opencode.jsonc"))
		Expect(install("campaign.hcl")).To(And(HaveKeyWithValue("opencode.jsonc permission", "your own"),
			HaveKeyWithValue(".mcp.json mcpServers.brewrun", "your own"), HaveKeyWithValue(".cursor/mcp.json mcpServers.brewrun", "failed")))
		Expect(read("opencode.jsonc")).To(And(HavePrefix(byteOrderMark+"{\r\n  \"mcp\": {\r\n"), HaveSuffix("},"+own)))
		Expect(os.Stat(filepath.Join(dir, "opencode.jsonc"))).To(HaveField("Mode()", before.Mode()))
		Expect(read(".cursor/mcp.json")).To(Equal(`{"mcpServers": `))
		var codex map[string]map[string]any
		Expect(toml.Unmarshal([]byte(read(".codex/config.toml")), &codex)).To(Succeed())
		Expect(codex["mcp_servers"]).To(And(HaveKey("other"), HaveKey("brewrun")))
	})

	It("writes nothing through a link that leaves the project", func() {
		outside := GinkgoT().TempDir()
		if os.Symlink(outside, filepath.Join(dir, ".claude")) != nil {
			Skip("this account cannot make links")
		}
		Expect(install("campaign.hcl")).To(HaveKeyWithValue(role, "failed"))
		Expect(os.ReadDir(outside)).To(BeEmpty())
	})
})
