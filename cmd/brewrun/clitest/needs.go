// Package clitest helps Ginkgo suites use the real brewrun binary and real outside tools.
package clitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

// Root is the checkout's top folder.
func Root() string {
	dir, err := os.Getwd()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	for !exists(filepath.Join(dir, "go.mod")) {
		gomega.Expect(filepath.Dir(dir)).NotTo(gomega.Equal(dir), "no go.mod above the working directory")
		dir = filepath.Dir(dir)
	}
	return dir
}

// Absent skips a spec that needs something no registry serves: public test
// data, story formats, third-party games or peers. `make test` lists the reasons.
func Absent(reason string) {
	ginkgo.GinkgoHelper()
	if log, err := os.OpenFile(os.Getenv("BREWRUN_SKIPS"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		_, _ = fmt.Fprintln(log, reason)
		_ = log.Close()
	}
	ginkgo.Skip(reason)
}

// NotInstalled skips a spec that needs a tool which `make setup` installs. Under CI=true it fails.
func NotInstalled(tool string) {
	ginkgo.GinkgoHelper()
	reason := tool + " is not installed (make setup)"
	if os.Getenv("CI") == "true" {
		ginkgo.Fail(reason)
	}
	Absent(reason)
}

// Program finds a program on PATH.
func Program(name string) string {
	ginkgo.GinkgoHelper()
	path, err := exec.LookPath(name)
	if err != nil {
		NotInstalled(name)
	}
	return path
}

// Tool finds a path below the folder where `make setup` installs, such as "npm/lint".
func Tool(path string) string {
	ginkgo.GinkgoHelper()
	full := filepath.Join(folder("BREWRUN_TOOLS", ".cache/brewrun-tools"), path)
	if !exists(full) {
		NotInstalled(path)
	}
	return full
}

// Data finds public test data, such as "junit/junit-10.xsd".
func Data(path string) string {
	ginkgo.GinkgoHelper()
	dir := os.Getenv("BREWRUN_DATA")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "data")
	}
	return present(dir, path, "BREWRUN_DATA")
}

// Game finds a third-party game.
func Game(path string) string {
	ginkgo.GinkgoHelper()
	return present(folder("BREWRUN_GAMES", "brewrun-games"), path, "BREWRUN_GAMES")
}

// Peer finds a third-party program that brewrun is compared with or talks to.
func Peer(path string) string {
	ginkgo.GinkgoHelper()
	return present(PeersFolder(), path, "BREWRUN_PEERS")
}

// PeersFolder is where Peer looks, for benchmarks, which cannot skip as specs do.
func PeersFolder() string { return folder("BREWRUN_PEERS", "brewrun-peers") }

func present(dir, path, variable string) string {
	ginkgo.GinkgoHelper()
	full := filepath.Join(dir, path)
	if !exists(full) {
		Absent(fmt.Sprintf("%s is not in $%s", path, variable))
	}
	return full
}

func folder(variable, belowHome string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, belowHome)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
