package hcl

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Digests gives each scenario a checksum, by name, of all that the campaign says
// about it: its own block, everything that is not a scenario, and the variables
// that were given. It is the same on any machine, and leaves sensitive values out.
func (c *Campaign) Digests() map[string]string {
	shared, own := sha256.New(), map[string]string{}
	for _, file := range slices.SortedFunc(maps.Values(c.sources), byName) {
		parsed, _ := hclsyntax.ParseConfig([]byte(file.text), file.name, hcl.InitialPos)
		for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
			if text := file.text[block.Range().Start.Byte:block.Range().End.Byte]; block.Type == "scenario" && len(block.Labels) == 1 {
				own[block.Labels[0]] = text
			} else {
				_, _ = io.WriteString(shared, text)
			}
		}
	}
	given := map[string]any{}
	for name, declared := range c.variables {
		if declared.overridden && !declared.Sensitive {
			given[name] = c.plainVars[name]
		}
	}
	_ = json.NewEncoder(shared).Encode(given)
	for name, text := range own {
		own[name] = fmt.Sprintf("%x", sha256.Sum256(append(shared.Sum(nil), text...)))
	}
	return own
}

func byName(a, b *sourceFile) int { return strings.Compare(a.name, b.name) }
