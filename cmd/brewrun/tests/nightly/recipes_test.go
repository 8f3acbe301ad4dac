package nightly_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// validateJobs checks each document against the Kubernetes schema of a Job.
const validateJobs = `
import { readFileSync } from "node:fs";
import { Job } from "kubernetes-models/batch/v1";
import { parseAllDocuments } from "yaml";
for (const document of parseAllDocuments(readFileSync(process.argv[1], "utf8"))) new Job(document.toJS()).validate();
`

var _ = DescribeTable("a CI recipe passes its linter, which refuses a spoilt copy, and uses only real flags",
	func(name, right, wrong string, linter func() *exec.Cmd) {
		recipe, err := os.ReadFile(filepath.Join(clitest.Root(), "docs", "ci", name))
		Expect(err).NotTo(HaveOccurred())
		project := clitest.NewProject(nil)
		lint := func(text string) (string, error) {
			project.Write(name, text)
			cmd := linter()
			cmd.Args = append(cmd.Args, project.Path(name))
			output, err := cmd.CombinedOutput()
			return string(output), err
		}
		output, err := lint(string(recipe))
		Expect(err).NotTo(HaveOccurred(), output)
		_, err = lint(strings.Replace(string(recipe), right, wrong, 1))
		Expect(err).To(HaveOccurred())

		help := project.Expect(0, "--help").Stdout
		for _, command := range regexp.MustCompile(`(?m)(brewrun ["m]|- --).*`).FindAllString(string(recipe), -1) {
			for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(command, -1) {
				Expect(help).To(ContainSubstring(flag + " "))
			}
		}
	},
	Entry("GitHub Actions", "github.yml", "matrix.shard", "matrix.part", func() *exec.Cmd {
		return exec.Command(clitest.Tool("conda/recipes/bin/actionlint"))
	}),
	Entry("GitLab", "gitlab.yml", "parallel:", "copies:", func() *exec.Cmd {
		return exec.Command(clitest.Tool("conda/recipes/bin/check-jsonschema"), "--builtin-schema", "vendor.gitlab-ci")
	}),
	Entry("Kubernetes", "kubernetes.yml", "completions: 4", "completions: four", func() *exec.Cmd {
		cmd := exec.Command(clitest.Program("node"), "--input-type=module", "--eval", validateJobs)
		cmd.Dir = clitest.Tool("npm/recipes")
		return cmd
	}),
	Entry("Docker", "Dockerfile", "WORKDIR", "WORKDIRECTORY", func() *exec.Cmd {
		return exec.Command(clitest.Tool("npm/recipes/node_modules/.bin/dockerfile-utils"), "lint")
	}),
)
