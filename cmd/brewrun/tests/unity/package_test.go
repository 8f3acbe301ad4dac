package unity_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

var _ = Describe("the package", func() {
	everything := []string{"Brewrun", "Brewrun.Core", "Brewrun.Runtime", "Brewrun.Editor"}

	DescribeTable("compiles with warnings as errors", func(variant unitytest.Variant, assemblies []string) {
		scripts, _, err := builder().Scripts(variant)
		Expect(err).NotTo(HaveOccurred())
		Expect(scripts).To(HaveLen(len(assemblies)))
		for _, name := range assemblies {
			Expect(scripts).To(HaveKey(name))
		}
	},
		Entry("with both optional packages, and the analyzers", unitytest.Variant{Editor: true, InputSystem: true, TestFramework: true, Lint: true}, everything),
		Entry("without the Input System", unitytest.Variant{Editor: true, TestFramework: true}, everything),
		Entry("without the Test Framework", unitytest.Variant{Editor: true, InputSystem: true}, everything),
		Entry("with neither", unitytest.Variant{Editor: true}, everything),
		Entry("in a development build", unitytest.Variant{Development: true}, everything[:3]),
		Entry("in a release build, which gets only the seams", unitytest.Variant{InputSystem: true}, everything[:1]),
	)

	It("has a sample that compiles in a release build", func() {
		Expect(builder().Sample(unitytest.Variant{})).To(BeARegularFile())
	})

	It("is never built from stale source, and keeps only recent builds", func() {
		folder := clitest.NewProject(map[string]string{"A.cs": "class A {}", "cache/notes/kept": ""})
		own := &unitytest.Compiler{Root: builder().Root, Cache: folder.Path("cache")}
		DeferCleanup(own.Close)
		compile := func() string {
			return must(own.Compile(unitytest.Assembly{Name: "A", Sources: []string{folder.Path("A.cs")}}))
		}
		old := compile()
		folder.Write("A.cs", "class B {}")
		current := compile()
		Expect(current).NotTo(Equal(old))
		for _, path := range must(filepath.Glob(folder.Path("cache/*"))) {
			Expect(os.Chtimes(path, time.Time{}, time.Now().AddDate(0, -1, 0))).To(Succeed())
		}
		Expect(compile()).To(Equal(current))
		own.Close()
		Expect(filepath.Glob(folder.Path("cache/*"))).To(ConsistOf(filepath.Dir(current), folder.Path("cache/notes")))
	})

	It("has a .meta file, with a GUID of its own, for exactly what Unity imports", func() {
		root := filepath.Join(clitest.Root(), "unity-package")
		guids := map[string]bool{}
		Expect(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			asset, isMeta := strings.CutSuffix(path, ".meta")
			switch {
			case path == root || err != nil || entry.Name() == "Samples~" || filepath.Base(filepath.Dir(path)) == "Samples~":
				return err
			case strings.HasSuffix(path, "~"):
				return fs.SkipDir
			case isMeta:
				Expect(asset).To(BeAnExistingFile())
			default:
				guid := regexp.MustCompile(`(?m)^guid: [0-9a-f]{32}$`).FindString(string(must(os.ReadFile(path + ".meta"))))
				Expect(guid).NotTo(BeEmpty(), path)
				Expect(guids).NotTo(HaveKey(guid))
				guids[guid] = true
			}
			return nil
		})).To(Succeed())
		Expect(len(guids)).To(BeNumerically(">", 30))
	})
})
