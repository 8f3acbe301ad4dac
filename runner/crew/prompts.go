// Package crew holds the prompts for a crew of playtesting agents, and installs them as a kit for their clients.
package crew

import (
	"embed"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/steps"
)

//go:embed prompts/*.md
var texts embed.FS

// Prompt is a role, or a ready request.
type Prompt struct {
	Name, Description, Text string
	// Allow is what a role may do in an agent step, unless the campaign has a lease of its name.
	Allow steps.Allow
}

// A file's first line describes it.
func load(name string, allow ...string) Prompt {
	data, _ := texts.ReadFile("prompts/" + name + ".md")
	description, text, _ := strings.Cut(string(data), "\n")
	return Prompt{Name: name, Description: strings.TrimSpace(description), Text: strings.TrimSpace(text), Allow: allow}
}

func playbook() Prompt { return load("playbook") }

func roles() []Prompt {
	return []Prompt{
		load("orchestrator", "observe", "dump", "targets", "logs"),
		load("playtester"),
		load("visual-reviewer", "observe", "targets", "navTo", "look", "orbit", "capture", "dump"),
		load("qa-release"),
	}
}

func requests() []Prompt {
	return []Prompt{load("start"), load("playtest"), load("review-visuals"), load("reproduce"), load("validate"), load("ship-check")}
}

// Prompts lists the playbook, the roles and the ready requests.
func Prompts() []Prompt { return slices.Concat([]Prompt{playbook()}, roles(), requests()) }

// FindRole finds a role by its name.
func FindRole(name string) (Prompt, bool) {
	for _, role := range roles() {
		if role.Name == name {
			return role, true
		}
	}
	return Prompt{}, false
}

// RoleNames lists the roles.
func RoleNames() (names []string) {
	for _, role := range roles() {
		names = append(names, role.Name)
	}
	return names
}

// About is the prompt's text, with what the user wants looked at.
func (p Prompt) About(focus string) string {
	if focus == "" {
		return p.Text
	}
	return p.Text + "\n\nFocus: " + focus
}
