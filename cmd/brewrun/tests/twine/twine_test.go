package twine_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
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
	It("pass", func() {
		Expect(clitest.NewProject(nil).Expect(0, sample("lighthouse.hcl"), sample("garden.hcl")).Output()).To(ContainSubstring("4 passed"))
	})

	It("include a Twee story", func() {
		story := clitest.Story("sugarcube-2", read(sample("ferry/story.twee")))
		project := clitest.NewProject(map[string]string{"story.html": story, "campaign.hcl": read(sample("ferry/campaign.hcl"))})
		Expect(project.Expect(0, "campaign.hcl").Output()).To(ContainSubstring("6 of 6"))
	})
})

var _ = It("lists a broken link once, whether or not it is chosen", func() {
	project := onPage("", "scenario \"s\" {\nchoose { label = \"Jump\" }\n}")
	project.Write("index.html", clitest.Story("harlowe-3", ":: Start\n[[Jump->Nowhere]] [[Dive->Neither]]"))
	output := project.Expect(1, "campaign.hcl").Output()
	Expect(strings.Count(output, `leads to "Nowhere"`)).To(Equal(1), output)
	Expect(strings.Count(output, `leads to "Neither"`)).To(Equal(1), output)
})

var _ = It("refuses state whose cycles multiply without end", func() {
	project := onPage(`<script>const rooms = Array.from({length: 30}, () => []); rooms.forEach((room) => room.push(...rooms))
		window.brewrun = {dump: () => ({rooms})}</script>`, "scenario \"s\" {\nobserve {}\n}")
	Expect(project.Capped(1, "campaign.hcl").Output()).To(ContainSubstring("over 5000000 values"))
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

var _ = It("plays the openings of published games", func() {
	campaign, err := filepath.Abs(filepath.Join("testdata", "published.hcl"))
	Expect(err).NotTo(HaveOccurred())
	var games string
	for _, match := range regexp.MustCompile(`\$\{var.games\}/(.+)"`).FindAllStringSubmatch(read(campaign), -1) {
		games = filepath.Dir(filepath.Dir(clitest.Game(match[1])))
	}
	Expect(clitest.NewProject(nil).Expect(0, campaign, "--var", "games="+games).Output()).To(ContainSubstring("8 passed"))
})
