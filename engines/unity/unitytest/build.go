package unitytest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Variant is a project that the package is installed in, and what it is being built for.
type Variant struct {
	Editor, Development        bool
	InputSystem, TestFramework bool
	// Lint runs the .NET analyzers too.
	Lint bool
}

// Builder compiles the package as its assembly definitions tell Unity to.
type Builder struct {
	Compiler
	// Package is the unity-package folder.
	Package string
}

type asmdef struct {
	Name                                            string
	References, IncludePlatforms, DefineConstraints []string
	PrecompiledReferences                           []string
	NoEngineReferences                              bool
	VersionDefines                                  []struct{ Name, Define string }
}

func (b *Builder) host(path ...string) string {
	return filepath.Join(append([]string{b.Package, "Host~"}, path...)...)
}

func (b *Builder) rules(variant Variant) string {
	if variant.Lint {
		return b.host("analyzers.globalconfig")
	}
	return ""
}

// standIns returns the assemblies that Unity and its packages would provide, by name.
func (b *Builder) standIns(variant Variant) (map[string]string, error) {
	built := map[string]string{}
	for _, standIn := range []struct {
		name, over string
		present    bool
	}{
		{"UnityEngine", "", true}, {"UnityEngine.UI", "", true}, {"Unity.TextMeshPro", "UnityEngine.UI", true},
		{"Unity.InputSystem", "", variant.InputSystem}, {"UnityEditor", "", variant.Editor},
		{"UnityEditor.TestRunner", "UnityEditor", variant.Editor && variant.TestFramework},
	} {
		if !standIn.present {
			continue
		}
		path, err := b.Compile(Assembly{
			Name: standIn.name, Sources: sources(b.host("StandIns", standIn.name), b.host("StandIns", "Friends.cs")), References: pick(built, "UnityEngine", standIn.over),
		})
		if err != nil {
			return nil, err
		}
		built[standIn.name] = path
	}
	return built, nil
}

func (v Variant) symbols() []string {
	return chosen(map[string]bool{"UNITY_EDITOR": v.Editor, "DEVELOPMENT_BUILD": v.Development, "ENABLE_INPUT_SYSTEM": v.InputSystem})
}

// Scripts returns the package's assemblies that the variant includes, and the stand-ins, by name.
func (b *Builder) Scripts(variant Variant) (scripts, standIns map[string]string, err error) {
	if standIns, err = b.standIns(variant); err != nil {
		return nil, nil, err
	}
	scripts = map[string]string{}
	installed := map[string]bool{"com.unity.inputsystem": variant.InputSystem, "com.unity.test-framework": variant.TestFramework}
	for _, folder := range []string{"Seams", "Core", "Runtime", "Editor"} {
		definition, err := readDefinition(filepath.Join(b.Package, folder))
		if err != nil {
			return nil, nil, err
		}
		assembly := Assembly{Name: definition.Name, Sources: sources(filepath.Join(b.Package, folder)), Defines: variant.symbols(), Rules: b.rules(variant)}
		for _, version := range definition.VersionDefines {
			if installed[version.Name] {
				assembly.Defines = append(assembly.Defines, version.Define)
			}
		}
		if !definition.includedIn(variant) {
			continue
		}
		assembly.References = append(pick(scripts, definition.References...), pick(standIns, definition.References...)...)
		if !definition.NoEngineReferences {
			assembly.References = append(assembly.References, pick(standIns, "UnityEngine")...)
		}
		if definition.IncludePlatforms != nil {
			assembly.References = append(assembly.References, standIns["UnityEditor"])
		}
		if slices.Contains(definition.PrecompiledReferences, "Newtonsoft.Json.dll") {
			assembly.References = append(assembly.References, b.newtonsoft())
		}
		if scripts[definition.Name], err = b.Compile(assembly); err != nil {
			return nil, nil, err
		}
	}
	return scripts, standIns, nil
}

func readDefinition(folder string) (definition asmdef, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.asmdef"))
	data, err := os.ReadFile(strings.Join(paths, " and "))
	if err != nil {
		return definition, fmt.Errorf("%s needs one assembly definition: %w", folder, err)
	}
	return definition, json.Unmarshal(data, &definition)
}

func (d asmdef) includedIn(variant Variant) bool {
	for _, constraint := range d.DefineConstraints {
		if !slices.ContainsFunc(strings.Split(constraint, " || "), func(symbol string) bool { return slices.Contains(variant.symbols(), symbol) }) {
			return false
		}
	}
	return d.IncludePlatforms == nil || variant.Editor
}

// Sample compiles the package's sample alone, as a game that imported it would.
func (b *Builder) Sample(variant Variant) (string, error) {
	scripts, standIns, err := b.Scripts(variant)
	if err != nil {
		return "", err
	}
	return b.Compile(Assembly{Name: "Sample", Sources: sources(filepath.Join(b.Package, "Samples~")), References: []string{scripts["Brewrun"], standIns["UnityEngine"]}})
}

// Host builds the console host, and returns its command. Its arguments are editor or player, and a project's folder.
func (b *Builder) Host() ([]string, error) {
	files := map[string]string{"Newtonsoft.Json.dll": b.sdk("Newtonsoft.Json.dll")}
	all := map[string]string{}
	for _, kind := range []string{"editor", "player"} {
		variant := Variant{Editor: kind == "editor", Development: kind == "player", InputSystem: true, TestFramework: true, Lint: kind == "editor"}
		scripts, standIns, err := b.Scripts(variant)
		if err != nil {
			return nil, err
		}
		if scripts["Assembly-CSharp"], err = b.Compile(Assembly{
			Name: "Assembly-CSharp", Sources: sources(b.host("Game"), filepath.Join(b.Package, "Samples~")), Defines: variant.symbols(),
			References: append(slices.Sorted(maps.Values(standIns)), scripts["Brewrun"]), Rules: b.rules(variant),
		}); err != nil {
			return nil, err
		}
		for name, path := range scripts {
			files[filepath.Join(kind, name+".dll")] = path
		}
		maps.Copy(all, standIns)
	}
	program, err := b.Compile(Assembly{
		Name: "Host", Program: true, Sources: sources(b.host("Program")), References: slices.Sorted(maps.Values(all)), Rules: b.rules(Variant{Lint: true}),
	})
	if err != nil {
		return nil, err
	}
	for _, path := range append(slices.Collect(maps.Values(all)), program) {
		files[filepath.Base(path)] = path
	}
	folder := filepath.Join(b.Cache, "host-"+digest(runtimeConfig, files))
	return []string{b.Dotnet(), filepath.Join(folder, "Host.dll")}, produce(folder, func(draft string) error { return assemble(draft, files) })
}

const runtimeConfig = `{"runtimeOptions": {"tfm": "net8.0", "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"},
"configProperties": {"System.Globalization.Invariant": true, "System.GC.Concurrent": false, "System.Runtime.TieredPGO": false}}}`

func assemble(folder string, files map[string]string) error {
	for name, from := range files {
		data, err := os.ReadFile(from)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, "Host.runtimeconfig.json"), []byte(runtimeConfig), 0o644)
}

// pick leaves out what is absent, as Unity does with a reference to a package that is not installed.
func pick(built map[string]string, names ...string) (paths []string) {
	for _, name := range names {
		if path, ok := built[name]; ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func chosen(options map[string]bool) []string {
	maps.DeleteFunc(options, func(_ string, on bool) bool { return !on })
	return slices.Sorted(maps.Keys(options))
}
