package clitest

import (
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
)

// Story compiles Twee with a format such as "harlowe-3", or skips the spec.
func Story(format, source string) string {
	ginkgo.GinkgoHelper()
	file := twee.Find(format)
	if file == "" {
		Absent(twee.Missing(format))
	}
	story, err := twee.Compile(file, source)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return string(story)
}
