package hcl

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// printer writes plain values as HCL, for hclwrite.Format to lay out.
type printer struct {
	// secrets maps the text of sensitive variables to their names.
	secrets map[string]string
}

type pair struct {
	name  string
	value any
}

func (d Draft) scenarioText() string {
	p := printer{d.Setup.Game.Campaign.sensitiveTexts()}
	var head []pair
	if d.Setup.Profile != "" {
		head = append(head, pair{"profile", d.Setup.Profile})
	}
	if len(d.Setup.Inputs) > 0 {
		head = append(head, pair{"inputs", d.Setup.Inputs})
	}
	var patterns []any
	for _, pattern := range d.Rules.IgnoreErrors {
		patterns = append(patterns, pattern.String())
	}
	if patterns != nil {
		head = append(head, pair{"ignore_errors", patterns})
	}
	text := "scenario " + Quote(d.Name) + " {\n" + p.attributes(head)
	if len(head) > 0 {
		text += "\n"
	}
	blocks := make([]string, 0, len(d.Calls))
	for _, invariant := range d.Rules.Invariants {
		pairs := []pair{{"that", invariant.That.String()}}
		if invariant.When != nil {
			pairs = append(pairs, pair{"when", invariant.When.String()})
		}
		blocks = append(blocks, p.block("invariant", invariant.Name, pairs))
	}
	for _, call := range d.Calls {
		blocks = append(blocks, p.block(call.Def.Name, call.Label, d.pairsOf(call)))
	}
	return text + strings.Join(blocks, "") + "}\n"
}

func (d Draft) pairsOf(call steps.Call) (pairs []pair) {
	for _, field := range slices.Concat(steps.Fields(call.Def.Args), steps.CommonFields()) {
		value, given := call.Given[field.Name]
		if !given || value == nil && !field.Required {
			continue
		}
		if field.Kind() == "path" {
			value = relative(filepath.Dir(d.Path), string(field.Of(call.Args).(engines.Path)))
		}
		pairs = append(pairs, pair{field.Name, value})
	}
	return pairs
}

func (p printer) block(blockType, label string, pairs []pair) string {
	if label != "" {
		blockType += " " + Quote(label)
	}
	switch len(pairs) {
	case 0:
		return blockType + " {}\n"
	case 1:
		return blockType + " { " + strings.TrimSpace(p.attributes(pairs)) + " }\n"
	}
	return blockType + " {\n" + p.attributes(pairs) + "}\n"
}

func (p printer) attributes(pairs []pair) string {
	var text strings.Builder
	for _, one := range pairs {
		text.WriteString(one.name + " = " + p.value(one.value) + "\n")
	}
	return text.String()
}

func (p printer) value(value any) string {
	var items []string
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return p.text(v)
	case []any:
		for _, item := range v {
			items = append(items, p.value(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, objectKey(key)+" = "+p.value(v[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return condition.Show(value)
}

// text refers to a sensitive variable wherever its value stood.
func (p printer) text(text string) string {
	if name, isSecret := p.secrets[text]; isSecret {
		return "var." + name
	}
	for _, secret := range slices.SortedFunc(maps.Keys(p.secrets), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		if parts := strings.Split(text, secret); len(parts) > 1 {
			for i, part := range parts {
				parts[i] = p.text(part)
			}
			return "join(var." + p.secrets[secret] + ", [" + strings.Join(parts, ", ") + "])"
		}
	}
	return Quote(text)
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// Quote writes text as an HCL string that reads back as that text. hclwrite's own does not for "$${".
func Quote(text string) string {
	var quoted strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		opens := (r == '$' || r == '%') && i+1 < len(runes) && runes[i+1] == '{'
		switch {
		case escapes[r] != "":
			quoted.WriteString(escapes[r])
		case opens && (i == 0 || runes[i-1] != '$' && runes[i-1] != '%'):
			quoted.WriteString(string([]rune{r, r}))
		case opens || !unicode.IsPrint(r):
			fmt.Fprintf(&quoted, `\U%08x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
