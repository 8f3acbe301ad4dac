package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestDocs(t *testing.T) { clitest.RunSuite(t, "The manual") }

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func checkout() *clitest.Project { return &clitest.Project{Dir: clitest.Root()} }

// pages lists the manual, by path in the checkout.
func pages() (names []string) {
	for _, pattern := range []string{"README.md", "docs/*.md", "unity-package/README.md", "unity-package/Documentation~/*.md"} {
		found := must(fs.Glob(os.DirFS(clitest.Root()), pattern))
		Expect(found).NotTo(BeEmpty(), pattern)
		names = append(names, found...)
	}
	return names
}

// onPath puts the binary under test first on PATH.
func onPath() string {
	return "PATH=" + filepath.Dir(clitest.Binary()) + string(os.PathListSeparator) + os.Getenv("PATH")
}
