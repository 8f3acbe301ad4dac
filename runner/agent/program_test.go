//go:build unix

package agent

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Finding the agent's program", func() {
	var top string
	at := func(path string) string { return filepath.Join(top, path) }
	find := func(command ...string) (string, error) {
		found, err := commandOf(Args{Command: command}, at("repo/tests"))
		if err != nil {
			return "", err
		}
		return found.Argv[0], nil
	}
	BeforeEach(func() {
		top = GinkgoT().TempDir()
		for _, file := range []string{"repo/.git/HEAD", "repo/tests/agent", "repo/bin/opencode", "usr/opencode"} {
			Expect(os.MkdirAll(filepath.Dir(at(file)), 0o755)).To(Succeed())
			Expect(os.WriteFile(at(file), nil, 0o755)).To(Succeed())
		}
		Expect(os.WriteFile(at("usr/notes"), nil, 0o644)).To(Succeed())
		for link, target := range map[string]string{"usr/inward": "repo/bin/opencode", "usr/folder": "repo/bin", "repo/bin/outward": "usr/opencode"} {
			Expect(os.Symlink(at(target), at(link))).To(Succeed())
		}
		GinkgoT().Setenv("HOME", at("home"))
		GinkgoT().Setenv(commandVariable, "")
		GinkgoT().Setenv("PATH", ".:"+at("repo/bin")+":"+at("usr"))
	})

	It("refuses whatever the repository could supply", func() {
		for _, name := range []string{"./agent", at("repo/bin/opencode"), "inward", at("usr/folder/opencode"), "outward", at("usr/folder/outward")} {
			Expect(find(name)).Error().To(MatchError(ContainSubstring("inside the project")), name)
		}
		for _, script := range []string{"agent", "--require=../bin/opencode", at("usr/inward")} {
			Expect(find("opencode", script)).Error().To(MatchError(ContainSubstring("inside the project")), script)
		}
		Expect(find("opencode", "acp", "--cwd", ".", at("usr/notes"))).To(Equal(at("usr/opencode")))
	})

	It("tries the variable, then the home folder, then PATH", func() {
		Expect(find()).To(Equal(at("usr/opencode")))
		Expect(os.MkdirAll(at("home/.opencode/bin"), 0o755)).To(Succeed())
		Expect(os.WriteFile(at("home/.opencode/bin/opencode"), nil, 0o755)).To(Succeed())
		Expect(find()).To(Equal(at("home/.opencode/bin/opencode")))
		GinkgoT().Setenv(commandVariable, at("usr/opencode"))
		Expect(find()).To(Equal(at("usr/opencode")))
	})

	It("has no fallback for a bad variable", func() {
		for value, message := range map[string]string{"opencode": "absolute", at("gone"): "no such file", at("usr/notes"): "not executable", at(`a"b`): "quote"} {
			GinkgoT().Setenv(commandVariable, value)
			Expect(find()).Error().To(MatchError(ContainSubstring(message)))
		}
	})
})
