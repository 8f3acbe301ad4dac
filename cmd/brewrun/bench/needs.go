package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

// Binary is the brewrun to measure.
func Binary(b *testing.B) string {
	binary := os.Getenv("BREWRUN_BINARY")
	if binary == "" {
		b.Skip("BREWRUN_BINARY is not set (make bench)")
	}
	return binary
}

// Program finds a program on PATH, or skips.
func Program(b *testing.B, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skipf("%s is not installed (make setup)", name)
	}
	return path
}

// Tool finds something that `make setup` installs, or skips.
func Tool(b *testing.B, path string) string {
	return installed(b, "BREWRUN_TOOLS", ".cache/brewrun-tools", path)
}

// Peer finds a third-party program, or skips.
func Peer(b *testing.B, path string) string {
	return installed(b, "BREWRUN_PEERS", "brewrun-peers", path)
}

// Game finds a third-party game, or skips.
func Game(b *testing.B, path string) string {
	return installed(b, "BREWRUN_GAMES", "brewrun-games", path)
}

func installed(b *testing.B, variable, belowHome, path string) string {
	home, _ := os.UserHomeDir()
	full := filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, belowHome)), path)
	if _, err := os.Stat(full); err != nil {
		b.Skipf("%s is not in $%s", path, variable)
	}
	return full
}

// Story compiles Twee with a format such as "harlowe-3", or skips.
func Story(b *testing.B, format, source string) string {
	file := twee.Find(format)
	if file == "" {
		b.Skip(twee.Missing(format))
	}
	story, err := twee.Compile(file, source)
	Check(b, err)
	return string(story)
}

// Tug builds the sample sidecar game.
func Tug(b *testing.B) string {
	dir := b.TempDir()
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "github.com/brewrun/brewrun/campaigns/tug")
	build.Stderr = os.Stderr
	Check(b, build.Run())
	return Program(b, filepath.Join(dir, "tug"))
}

// UnityEditor opens a project in the Unity package's console host, for as long as the benchmark runs.
func UnityEditor(b *testing.B, project string, settings map[string]any) *unitytest.Editor {
	gomega.RegisterTestingT(b)
	builder := unitytest.Builder{
		Package:  filepath.Join(clitest.Root(), "unity-package"),
		Compiler: unitytest.Compiler{Root: Tool(b, "conda/dotnet/lib/dotnet"), Cache: filepath.Join(Tool(b, "."), "unity-build")},
	}
	host, err := builder.Host()
	builder.Close()
	Check(b, err)
	editor, err := unitytest.StartEditor(host, project, settings, nil)
	Check(b, err)
	b.Cleanup(editor.Close)
	Check(b, editor.Await(b.Context()))
	return editor
}
