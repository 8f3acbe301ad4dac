package twine_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
)

func TestTwine(t *testing.T) { clitest.RunSuite(t, "Twine from the command line") }

var _ = BeforeEach(func() { clitest.Program("chromium") })

func sample(name string) string { return filepath.Join(clitest.Root(), "campaigns", name) }

func read(path string) string {
	GinkgoHelper()
	data, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}

// onPage is a project whose one game is the page.
func onPage(page, scenarios string) *clitest.Project {
	return clitest.NewProject(map[string]string{
		"index.html":   "<!doctype html><body>" + page,
		"campaign.hcl": "game \"page\" {\nengine = \"web\"\npath = \".\"\n}\n" + scenarios,
	})
}

var _ = Describe("The samples", func() {
	DescribeTable("pass", func(name string) {
		Expect(clitest.NewProject(nil).Expect(0, sample(name)).Output()).To(ContainSubstring("2 passed"))
	}, Entry(nil, "lighthouse.hcl"), Entry(nil, "garden.hcl"))

	It("include a Twee story", func() {
		format := twee.Find("sugarcube-2")
		if format == "" {
			clitest.Absent(twee.Missing("sugarcube-2"))
		}
		story, err := twee.Compile(format, read(sample("ferry/story.twee")))
		Expect(err).NotTo(HaveOccurred())
		project := clitest.NewProject(map[string]string{"story.html": string(story), "campaign.hcl": read(sample("ferry/campaign.hcl"))})
		Expect(project.Expect(0, "campaign.hcl").Output()).To(ContainSubstring("6 of 6"))
	})
})

var _ = It("launches a WebGL game's own server, on a port of its own", func() {
	project := clitest.NewProject(map[string]string{
		"serve.cjs":  `require("http").createServer((_, reply) => reply.end(require("fs").readFileSync("index.html"))).listen(process.argv[2], "127.0.0.1")`,
		"index.html": `<!doctype html><canvas id=c></canvas><script>const gl = c.getContext("webgl2"); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`,
		"campaign.hcl": `game "served" {
			engine = "web"
			url    = "http://127.0.0.1/"
			launch { command = ["node", "serve.cjs", brewrun.port] }
		}
		scenario "draws" {
			capture {}
		}`,
	})
	clitest.Program("node")
	project.Expect(0, "campaign.hcl")
})

var _ = DescribeTable("Published games play their opening", func(name, file string) {
	story := clitest.Game(filepath.Join(name, file))
	campaign, err := filepath.Abs(filepath.Join("testdata", name+".hcl"))
	Expect(err).NotTo(HaveOccurred())
	Expect(clitest.NewProject(nil).Expect(0, campaign, "--var", "story="+story).Output()).To(ContainSubstring("1 passed"))
},
	Entry(nil, "dol-os", "index.html"),
	Entry(nil, "terms-and-conditions", "twine.html"),
	Entry(nil, "finding-the-food", "index.html"),
	Entry(nil, "hiking-game", "real_twine.html"),
	Entry(nil, "willowbrook", "twine.html"),
	Entry(nil, "sundown", "index.html"),
	Entry(nil, "cloak-of-darkness", "index.html"),
	Entry(nil, "space-exploration", "index.html"),
)
