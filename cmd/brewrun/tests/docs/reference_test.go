package docs_test

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// captures lists what a pattern's one group matches.
func captures(pattern, text string) []string {
	all := []string{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// flagsByCommand walks the help, and returns the flags of each command that has no commands below it.
func flagsByCommand(folder *clitest.Project, parent ...string) map[string][]string {
	help := folder.Expect(0, append(slices.Clone(parent), "--help")...).Stdout
	listed := captures(`(?s)Available Commands:\n(.*?)\n\n`, help)
	if len(listed) == 0 || slices.Equal(parent, []string{"completion"}) {
		flags := slices.DeleteFunc(captures(`(?m)^ +(?:-\w, )?(--[\w-]+)`, help), func(flag string) bool { return flag == "--help" })
		return map[string][]string{strings.Join(parent, " "): slices.Sorted(slices.Values(flags))}
	}
	all := map[string][]string{}
	for _, name := range captures(`(?m)^ +(\S+)`, listed[0]) {
		if name != "help" {
			maps.Copy(all, flagsByCommand(folder, append(slices.Clone(parent), name)...))
		}
	}
	return all
}

var _ = Describe("the reference", func() {
	It("has the steps that the binary generates", func() {
		generated := clitest.NewProject(nil).Expect(0, "steps", "--markdown").Stdout
		Expect(checkout().Read("docs/steps.md")).To(Equal(generated), "run: brewrun steps --markdown > docs/steps.md")
	})

	It("says which engines can do each step", func() {
		var steps []struct {
			Name    string
			Engines []string
		}
		Expect(json.Unmarshal([]byte(clitest.NewProject(nil).Expect(0, "steps", "--json").Stdout), &steps)).To(Succeed())
		page := checkout().Read("docs/engines.md")
		columns := captures("\\| \\[`(\\w+)`\\]", page)
		documented := map[string][]string{}
		for _, row := range captures("(?m)^\\| (`.*)$", page) {
			cells := strings.Split(row, "|")
			for _, step := range captures("`(\\w+)`", cells[0]) {
				documented[step] = []string{}
				for i, engine := range columns {
					if strings.Contains(cells[i+1], "✓") {
						documented[step] = append(documented[step], engine)
					}
				}
			}
		}
		for _, step := range steps {
			Expect(documented[step.Name]).To(ConsistOf(step.Engines), "the ticks of %s in docs/engines.md", step.Name)
		}
		Expect(documented).To(HaveLen(len(steps)), "docs/engines.md has a step that has gone")
	})

	It("lists exactly the commands and flags that there are, and no page names another flag", func() {
		commands := flagsByCommand(clitest.NewProject(nil))
		table, _, _ := strings.Cut(checkout().Read("docs/commands.md"), "\n## ")
		documented := map[string][]string{}
		for _, row := range captures("(?m)^\\| `(.*)", table) {
			documented[captures(`^([a-z]+(?: [a-z]+)?)`, row)[0]] = slices.Sorted(slices.Values(captures("`(--[\\w-]+)`", row)))
		}
		Expect(slices.Collect(maps.Keys(documented))).To(ConsistOf(slices.Collect(maps.Keys(commands))))
		known := []string{"--help"}
		for command, flags := range commands {
			Expect(documented[command]).To(ConsistOf(flags), "the flags of %q in docs/commands.md", command)
			known = append(known, flags...)
		}
		for _, name := range pages() {
			for _, span := range captures("`([^`]+)`", fenced.ReplaceAllString(checkout().Read(name), "")) {
				if regexp.MustCompile(`^(brewrun |--[\w-]+( |$))`).MatchString(span) && !strings.HasPrefix(span, "brewrun sidecar") {
					Expect(known).To(ContainElements(slices.Compact(captures(`(--[\w-]+)`, span))), "%s: %s", name, span)
				}
			}
		}
	})

	It("links only to what exists", func() {
		slug := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", ".", "")
		for _, name := range pages() {
			for _, link := range captures(`\]\(([^)]+)\)`, checkout().Read(name)) {
				link, fromTop := strings.CutPrefix(link, "https://github.com/brewrun/brewrun/blob/main/")
				target, anchor, _ := strings.Cut(link, "#")
				switch {
				case strings.Contains(target, "://"):
					continue
				case target == "":
					target = name
				case !fromTop:
					target = path.Join(path.Dir(name), target)
				}
				Expect(checkout().Path(target)).To(BeAnExistingFile(), name)
				if anchor != "" {
					Expect(captures(`(?m)^#+-(.+)$`, slug.Replace(strings.ToLower(checkout().Read(target))))).To(ContainElement(anchor), name)
				}
			}
		}
	})

	It("has every page in the README's table", func() {
		for _, name := range pages() {
			if path.Dir(name) == "docs" {
				Expect(checkout().Read("README.md")).To(ContainSubstring("](" + name + ")"))
			}
		}
	})
})
