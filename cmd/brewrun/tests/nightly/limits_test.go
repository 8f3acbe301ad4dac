package nightly_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("refuses stored files that are past their limits", func() {
	project := newCellar("scenario \"a\" {\ndump { baseline = true }\n}")
	project.Expect(0, "c.hcl", "--update-baselines", "--history", "history")
	// The files stay sparse, so they cost no disk.
	swell := func(name string) { Expect(os.Truncate(project.Path(name), 8<<30)).To(Succeed()) }

	swell("brewrun-out/evidence/a/01-dump.json")
	Expect(project.Capped(3, "report", "brewrun-out").Stdout).To(ContainSubstring("limit of 256 MiB"))
	for name := range filesIn(project, "history") {
		swell(name)
	}
	Expect(project.Capped(2, "compare", "history", "brewrun-out").Stderr).To(ContainSubstring("limit of 128 MiB"))
	swell(kept + "a/dump.json")
	Expect(project.Capped(3, "c.hcl").Stdout).To(ContainSubstring("limit of 256 MiB"))
	swell("brewrun-out/events.jsonl")
	Expect(project.Capped(2, "report", "brewrun-out").Stderr).To(ContainSubstring("longer than the limit of 128 MiB"))
})
