package gabs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/runner/gabs"
)

// FuzzImport holds that text in a configuration stays text: it adds no block and no code.
func FuzzImport(f *testing.F) {
	f.Add([]byte(`{"games":{"a\"b":{"target":"./x","args":["${env(1)}","%{if}"],"env":{"for":"\n}"},"lifecycle":{"stop":{"command":"k","args":["$${gameId}"]}},
		"profiles":{"p":{"unsetEnv":["A"]}},"launchInputs":{"n":{"type":"string","args":["$${value}{","%${value}"]}}}}}`))
	path := filepath.Join(f.TempDir(), "config.json")
	f.Fuzz(func(t *testing.T, config []byte) {
		if err := os.WriteFile(path, config, 0o600); err != nil {
			t.Fatal(err)
		}
		imported, err := gabs.Import(path)
		if err != nil {
			return
		}
		file, problems := hclsyntax.ParseConfig([]byte(imported.Blocks), "", hcl.InitialPos)
		if problems.HasErrors() || len(file.Body.(*hclsyntax.Body).Blocks) != len(imported.Games) {
			t.Fatalf("%v in\n%s", problems, imported.Blocks)
		}
		_ = hclsyntax.VisitAll(file.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
			switch node.(type) {
			case *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr, *hclsyntax.ForExpr:
				t.Fatalf("text became code in\n%s", imported.Blocks)
			}
			return nil
		})
	})
}
