package crew

import (
	"fmt"
	"os"
	"strconv"

	"github.com/brewrun/brewrun/steps"
)

// Version is the kit's. A part that a later one wrote is left alone.
const Version = 1

// Kit is the files and settings for one project.
type Kit struct {
	// Campaign is the path that the clients' MCP server is started with, or empty.
	Campaign string
	Steps    steps.Registry
}

// State is how a part of the kit stands in a project.
type State string

// Install writes the parts that are missing or outdated, and no others.
const (
	Current  State = "up to date"
	Missing  State = "missing"
	Outdated State = "outdated"
	Edited   State = "edited by you"
	Foreign  State = "your own"
	Newer    State = "from a newer brewrun"
)

// Stale reports whether Install would write the part.
func (s State) Stale() bool { return s == Missing || s == Outdated }

// Status is one part, as it was found.
type Status struct {
	// Name is the file, and the entry within it if there is one.
	Name  string
	State State
	Err   error
}

// part is something that the kit manages within a file.
type part interface {
	place() (file, entry string)
	// revise says how the part stands in the file's text, and returns the text with the part as it should be.
	revise(text string, exists bool, record *manifest) (State, string, error)
}

func (k Kit) parts(root *os.Root) []part {
	guide := playbook()
	parts := []part{
		document(".agents/skills/brewrun-playbook/SKILL.md", guide, "name: brewrun-playbook", guide.Text),
		document(".claude/skills/brewrun-playbook/SKILL.md", guide, "name: brewrun-playbook", guide.Text),
		document(".cursor/rules/brewrun-playbook.mdc", guide, "alwaysApply: false", guide.Text),
	}
	for _, role := range roles() {
		name, text := "brewrun-"+role.Name, role.Text+"\n\nFollow the brewrun-playbook skill."
		parts = append(parts,
			document(".opencode/agents/"+name+".md", role, "mode: all", text),
			document(".claude/agents/"+name+".md", role, "name: "+name, text))
	}
	for _, request := range requests() {
		for _, client := range []string{".opencode", ".claude"} {
			parts = append(parts, document(client+"/commands/brewrun-"+request.Name+".md", request, "", request.Text+"\n\n$ARGUMENTS"))
		}
	}
	return append(parts, k.settings(root)...)
}

func document(path string, prompt Prompt, header, text string) part {
	if header != "" {
		header += "\n"
	}
	return managedFile{path, fmt.Sprintf("---\n%sdescription: %s\n---\n\n%s\n", header, strconv.Quote(prompt.Description), text)}
}

// settings lets agents look and play unasked. Whatever goes around the game's rules, or beyond the game, asks first.
func (k Kit) settings(root *os.Root) []part {
	free := []string{"games_list", "games_start", "lease", "journal", "job", "live_view"}
	for _, def := range k.Steps {
		if def.Class != steps.Lifecycle && def.Name != "agent" {
			free = append(free, def.Name)
		}
	}
	// OpenCode lets the last matching rule win, and keys are written in sorted order.
	forOpenCode := map[string]string{"bash": "ask", "edit": "ask", "webfetch": "ask", "brewrun_*": "ask"}
	var forClaude []string
	for _, tool := range free {
		forOpenCode["brewrun_"+tool], forClaude = "allow", append(forClaude, "mcp__brewrun__"+tool)
	}
	args := []string{"mcp"}
	if k.Campaign != "" {
		args = append(args, k.Campaign)
	}
	openCode := "opencode.json"
	if _, err := root.Stat(openCode + "c"); err == nil {
		openCode += "c"
	}
	server := map[string]any{"command": "brewrun", "args": args}
	return []part{
		jsonEntry{openCode, []string{"mcp", "brewrun"}, map[string]any{"type": "local", "command": append([]string{"brewrun"}, args...)}},
		jsonEntry{openCode, []string{"permission"}, forOpenCode},
		jsonEntry{".mcp.json", []string{"mcpServers", "brewrun"}, server},
		jsonEntry{".claude/settings.json", []string{"permissions", "allow"}, forClaude},
		jsonEntry{".cursor/mcp.json", []string{"mcpServers", "brewrun"}, server},
		tomlTable{".codex/config.toml", []string{"mcp_servers", "brewrun"}, server},
	}
}
