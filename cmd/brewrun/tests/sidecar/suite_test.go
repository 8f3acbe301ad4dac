package sidecar_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestSidecar(t *testing.T) { clitest.RunSuite(t, "sidecar") }

// tug is the sample game's executable.
var tug string

var _ = BeforeSuite(func() {
	dir := GinkgoT().TempDir()
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./campaigns/tug")
	build.Dir, build.Stderr = clitest.Root(), GinkgoWriter
	Expect(build.Run()).To(Succeed())
	var err error
	tug, err = exec.LookPath(filepath.Join(dir, "tug"))
	Expect(err).NotTo(HaveOccurred())
})

// project has a campaign whose game is a quick Tug with more arguments and attributes.
func project(args, attributes, rest string) *clitest.Project {
	return clitest.NewProject(map[string]string{"campaign.hcl": fmt.Sprintf(`
game "tug" {
  engine       = "sidecar"
  call_timeout = "1m"
  launch { command = [%q, "--pace", "0", %s] }
  %s
}
%s`, tug, args, attributes, rest)})
}

func sample() string { return filepath.Join(clitest.Root(), "campaigns", "tug") }

func command(words ...string) string {
	return "command=" + strings.ReplaceAll(fmt.Sprintf("%q", words), `" "`, `", "`)
}

// everything is the text of all the files that a run wrote.
func everything(folder *clitest.Project) string {
	var text strings.Builder
	Expect(filepath.WalkDir(folder.Path("brewrun-out"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			text.Write(data)
		}
		return err
	})).To(Succeed())
	return text.String()
}
