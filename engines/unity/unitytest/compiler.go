// Package unitytest stands in for Unity in tests: it builds the package's console
// host, and imitates a stock Gamebrew bridge.
package unitytest

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Compiler runs the .NET SDK's C# compiler directly, as Unity does, with warnings as errors.
// It keeps each assembly under a hash of what went into it, and must be closed.
type Compiler struct {
	// Root is the folder that holds dotnet, sdk and packs.
	Root  string
	Cache string

	pipe string
}

// Assembly is one run of the compiler.
type Assembly struct {
	Name                         string
	Sources, References, Defines []string
	// Program targets .NET 8 rather than Unity's netstandard2.1 and C# 9.
	Program bool
	// Rules, if set, is a file of analyzer rules on top of the SDK's recommended ones.
	Rules string
}

// Dotnet is the runtime's executable.
func (c *Compiler) Dotnet() string { return filepath.Join(c.Root, "dotnet") }

func (c *Compiler) find(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(c.Root, filepath.FromSlash(pattern)))
	return found
}

func (c *Compiler) sdk(path string) string {
	sdks := append([]string{c.Root}, c.find("sdk/*")...)
	return filepath.Join(sdks[len(sdks)-1], filepath.FromSlash(path))
}

// newtonsoft is the copy to compile against: the one that runs targets .NET 6, which netstandard2.1 cannot reference.
func (c *Compiler) newtonsoft() string {
	return c.sdk("Sdks/Microsoft.NET.Sdk/tools/net472/Newtonsoft.Json.dll")
}

func (c *Compiler) arguments(assembly Assembly) []string {
	args := []string{"-nologo", "-noconfig", "-nostdlib", "-deterministic", "-optimize", "-warnaserror", "-warn:9999"}
	framework := c.find("packs/NETStandard.Library.Ref/*/ref/netstandard2.1/*.dll")
	if assembly.Program {
		args, framework = append(args, "-target:exe"), c.find("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")
	} else {
		args = append(args, "-target:library", "-langversion:9")
	}
	for _, reference := range slices.Concat(framework, assembly.References) {
		args = append(args, "-reference:"+reference)
	}
	for _, symbol := range assembly.Defines {
		args = append(args, "-define:"+symbol)
	}
	if analyzers := c.sdk("Sdks/Microsoft.NET.Sdk/analyzers"); assembly.Rules != "" {
		args = append(args,
			"-analyzer:"+filepath.Join(analyzers, "Microsoft.CodeAnalysis.NetAnalyzers.dll"),
			"-analyzer:"+filepath.Join(analyzers, "Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll"),
			"-analyzerconfig:"+filepath.Join(analyzers, "build", "config", "analysislevel_8_recommended.globalconfig"))
	}
	return args
}

// Compile returns the assembly's path.
func (c *Compiler) Compile(assembly Assembly) (string, error) {
	var text []byte
	for _, path := range append(slices.Clone(assembly.Sources), assembly.Rules) {
		data, err := os.ReadFile(path)
		if err != nil && path != "" {
			return "", err
		}
		text = append(text, data...)
	}
	// A symbol that the source never tests cannot change it.
	assembly.Defines = slices.DeleteFunc(slices.Clone(assembly.Defines), func(symbol string) bool { return !strings.Contains(string(text), symbol) })
	args := c.arguments(assembly)
	folder := filepath.Join(c.Cache, fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(text, args))))
	name := assembly.Name + ".dll"
	if assembly.Rules != "" {
		args = append(args, "-analyzerconfig:"+assembly.Rules)
	}
	return filepath.Join(folder, name), produce(folder, func(draft string) error {
		if c.pipe == "" {
			c.pipe = "brewrun-" + rand.Text()
		}
		command := []string{c.sdk("Roslyn/bincore/csc.dll"), "-shared:" + c.pipe, "-keepalive:20", "-out:" + filepath.Join(draft, name)}
		if output, err := c.run(slices.Concat(command, args, assembly.Sources)...); err != nil {
			return fmt.Errorf("%s %v: %w\n%s", assembly.Name, assembly.Defines, err, output)
		}
		return nil
	})
}

func (c *Compiler) run(args ...string) ([]byte, error) {
	cmd := exec.Command(c.Dotnet(), args...)
	cmd.Env = append(os.Environ(), "DOTNET_ROOT="+c.Root, "DOTNET_HOST_PATH="+c.Dotnet(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_TieredPGO=0")
	return cmd.CombinedOutput()
}

// Close shuts down the compiler's server, if one was needed.
func (c *Compiler) Close() {
	if c.pipe != "" {
		_, _ = c.run(c.sdk("Roslyn/bincore/VBCSCompiler.dll"), "-pipename:"+c.pipe, "-shutdown")
		c.pipe = ""
	}
}

// produce fills a folder unless it exists. Other processes see it whole or not at all.
func produce(folder string, fill func(draft string) error) error {
	if exists(folder) {
		return nil
	}
	draft := folder + "." + rand.Text()
	defer os.RemoveAll(draft)
	if err := os.MkdirAll(draft, 0o755); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); !exists(folder) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sources(folders ...string) (paths []string) {
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".cs") {
				paths = append(paths, path)
			}
			return err
		})
	}
	return paths
}
