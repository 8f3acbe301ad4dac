package campaign_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func pages() map[string]string {
	GinkgoHelper()
	paths, err := filepath.Glob(filepath.Join(clitest.Root(), "docs", "*.md"))
	Expect(err).NotTo(HaveOccurred())
	texts := map[string]string{}
	for _, path := range append(paths, filepath.Join(clitest.Root(), "README.md")) {
		data, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		texts[path] = string(data)
	}
	return texts
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	example = regexp.MustCompile("(?s)```hcl\n(.*?)```")
)

func anchors(page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", ".", "").Replace(strings.ToLower(match[1])))
	}
	return all
}

var _ = Describe("the manual", func() {
	It("has the step reference that the binary generates", func() {
		generated := clitest.NewProject(nil).Expect(0, "steps", "--markdown").Stdout
		Expect(pages()[filepath.Join(clitest.Root(), "docs", "steps.md")]).To(Equal(generated), "run: brewrun steps --markdown > docs/steps.md")
	})

	It("links only to what exists", func() {
		all := pages()
		for path, text := range all {
			for _, match := range link.FindAllStringSubmatch(text, -1) {
				target := path
				if match[1] != "" {
					target = filepath.Join(filepath.Dir(path), match[1])
				}
				Expect(target).To(BeAnExistingFile(), path)
				if match[2] != "" {
					Expect(anchors(all[target])).To(ContainElement(match[2]), path)
				}
			}
		}
	})

	It("has whole examples that pass check, and that pass when they play the sandbox", func() {
		project := clitest.NewProject(map[string]string{"story.html": "<p>Hello</p>"})
		project.Env = []string{"GABP_TOKEN=0123456789abcdef0123456789abcdef"}
		var whole, playable []string
		for path, text := range pages() {
			for i, match := range example.FindAllStringSubmatch(text, -1) {
				name := strings.TrimSuffix(filepath.Base(path), ".md") + string(rune('a'+i)) + ".hcl"
				project.Write(name, match[1])
				if !strings.Contains(match[1], "engine ") {
					continue
				}
				whole = append(whole, name)
				if strings.Contains(match[1], `"sandbox"`) && strings.Contains(match[1], "scenario ") && !strings.Contains(match[1], "agent ") {
					playable = append(playable, name)
				}
			}
		}
		project.Expect(0, "fmt", "--check")
		project.Expect(0, append([]string{"check"}, whole...)...)
		project.Expect(0, append([]string{"run"}, playable...)...)
	})
})
