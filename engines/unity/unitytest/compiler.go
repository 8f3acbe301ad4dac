// Package unitytest stands in for Unity in tests: it builds the package's console
// host, and imitates a stock Gamebrew bridge.
package unitytest

import (
	"crypto/rand"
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

// read returns each file's name and text, but not its folder, so that checkouts share what they build.
func (a Assembly) read() (text string, err error) {
	var all []byte
	for _, path := range append(slices.Clone(a.Sources), a.Rules) {
		data, err := os.ReadFile(path)
		if err != nil && path != "" {
			return "", err
		}
		all = fmt.Appendf(all, "%s %d\n%s", filepath.Base(path), len(data), data)
	}
	return string(all), nil
}

// Compile returns the assembly's path.
func (c *Compiler) Compile(assembly Assembly) (string, error) {
	text, err := assembly.read()
	if err != nil {
		return "", err
	}
	// A symbol that the source never tests cannot change it.
	assembly.Defines = slices.DeleteFunc(slices.Clone(assembly.Defines), func(symbol string) bool { return !strings.Contains(text, symbol) })
	csc, args, name := c.sdk("Roslyn/bincore/csc.dll"), c.arguments(assembly), assembly.Name+".dll"
	folder := filepath.Join(c.Cache, digest(csc, args, name, text))
	if assembly.Rules != "" {
		args = append(args, "-analyzerconfig:"+assembly.Rules)
	}
	return filepath.Join(folder, name), produce(folder, func(draft string) error {
		if c.pipe == "" {
			c.pipe = "brewrun-" + rand.Text()
		}
		command := []string{csc, "-shared:" + c.pipe, "-keepalive:20", "-out:" + filepath.Join(draft, name)}
		if output, err := c.run(slices.Concat(command, args, assembly.Sources)...); err != nil {
			return fmt.Errorf("%s %v: %w\n%s", assembly.Name, assembly.Defines, err, output)
		}
		if now, _ := assembly.read(); now != text {
			return fmt.Errorf("the source of %s changed while it compiled", assembly.Name)
		}
		return nil
	})
}

func (c *Compiler) run(args ...string) ([]byte, error) {
	cmd := exec.Command(c.Dotnet(), args...)
	cmd.Env = append(os.Environ(), "DOTNET_ROOT="+c.Root, "DOTNET_HOST_PATH="+c.Dotnet(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_TieredPGO=0")
	return cmd.CombinedOutput()
}

// Close shuts down the compiler's server, if one was needed, and drops old builds.
func (c *Compiler) Close() {
	prune(c.Cache)
	if c.pipe != "" {
		_, _ = c.run(c.sdk("Roslyn/bincore/VBCSCompiler.dll"), "-pipename:"+c.pipe, "-shutdown")
		c.pipe = ""
	}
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
