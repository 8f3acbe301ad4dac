package hcl

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Writer builds the text of blocks, for hclwrite.Format to lay out. Empty values are left out.
type Writer struct {
	// Literal writes a string; nil is Quote.
	Literal func(string) string

	text strings.Builder
}

func (w *Writer) String() string { return w.text.String() }

// Block writes a block, whose label may be empty, around what body writes.
func (w *Writer) Block(blockType, label string, body func()) {
	if text := w.String(); text != "" && !strings.HasSuffix(text, "{\n") {
		w.text.WriteString("\n")
	}
	if label != "" {
		blockType += " " + Quote(label)
	}
	w.text.WriteString(blockType + " {\n")
	body()
	w.text.WriteString("}\n")
}

// Expression writes an attribute whose value is already HCL.
func (w *Writer) Expression(name, value string) { w.text.WriteString(name + " = " + value + "\n") }

// Text writes a string attribute.
func (w *Writer) Text(name, value string) {
	if value != "" {
		w.Expression(name, w.literal(value))
	}
}

// List writes a list of strings.
func (w *Writer) List(name string, values []string) {
	var items []string
	for _, value := range values {
		items = append(items, w.literal(value))
	}
	if items != nil {
		w.Expression(name, "["+strings.Join(items, ", ")+"]")
	}
}

// Map writes a map of strings.
func (w *Writer) Map(name string, values map[string]string) {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, objectKey(key)+" = "+w.literal(values[key]))
	}
	switch {
	case len(items) == 1:
		w.Expression(name, "{"+items[0]+"}")
	case len(items) > 1:
		w.Expression(name, "{\n"+strings.Join(items, "\n")+"\n}")
	}
}

func (w *Writer) literal(text string) string {
	if w.Literal != nil {
		return w.Literal(text)
	}
	return Quote(text)
}

func objectKey(key string) string {
	if !hclsyntax.ValidIdentifier(key) || key == "for" {
		return Quote(key)
	}
	return key
}
