package nightly_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

func TestNightly(t *testing.T) { clitest.RunSuite(t, "nightly") }

// cellar is the sample game. A file named bug plants that bug by day, and one named bug-once plants it for one launch at night.
const cellar = `
game "cellar" {
  engine = "gabp"
  launch {
    command = ["sh", "game.sh", brewrun.executable]
  }
  profile "night" { args = ["--night"] }
}
`

const launcher = `
if [ "$2" = --night ]; then bug=$(cat bug-once && rm bug-once); else bug=$(cat bug); fi 2>/dev/null
exec "$1" sandbox --bug "${bug:-none}" $2
`

func newCellar(scenarios string) *clitest.Project {
	return clitest.NewProject(map[string]string{"c.hcl": cellar + scenarios, "game.sh": launcher})
}

// story is a page with a random roll, which must repeat for a baseline to hold.
const story = `<!doctype html><title>Inn</title><body style="font: 12px serif"><h1>The inn</h1><p>A fire burns.</p><p id="now"></p>
<script>now.textContent = Math.random()</script>`

// filesIn maps the files below a folder of the project to their contents.
func filesIn(project *clitest.Project, dir string) map[string]string {
	files := map[string]string{}
	Expect(fs.WalkDir(os.DirFS(project.Dir), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			files[name] = project.Read(name)
		}
		return err
	})).To(Or(Succeed(), MatchError(fs.ErrNotExist)))
	return files
}

func titles(shifts []reporters.Shift) (all []string) {
	for _, shift := range shifts {
		all = append(all, shift.Title)
	}
	return all
}
