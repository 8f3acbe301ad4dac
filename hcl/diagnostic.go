package hcl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

// Diagnostic is one problem in a campaign. Lines and columns count from 1, and are 0 if it has no place.
type Diagnostic struct {
	// Summary is a fixed phrase; Detail is whole sentences.
	Summary   string `json:"summary"`
	Detail    string `json:"detail"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
	// Excerpt is the source line.
	Excerpt string `json:"excerpt,omitempty"`
}

// Diagnostics is every problem found, in source order.
type Diagnostics []Diagnostic

func (d Diagnostics) String() string {
	texts := make([]string, len(d))
	for i, one := range d {
		texts[i] = one.String()
	}
	return strings.Join(texts, "\n")
}

func (d Diagnostic) String() string {
	var text strings.Builder
	if d.Line > 0 {
		fmt.Fprintf(&text, "%s:%d:%d: ", d.File, d.Line, d.Column)
	}
	fmt.Fprintf(&text, "error: %s\n", d.Summary)
	if line := []rune(strings.ReplaceAll(d.Excerpt, "\t", " ")); len(line) > 0 {
		start, end := min(d.Column-1, len(line)), len(line)
		if d.EndLine == d.Line {
			end = min(end, d.EndColumn-1)
		}
		fmt.Fprintf(&text, "%5d | %s\n      | %s%s\n", d.Line, string(line), strings.Repeat(" ", start), strings.Repeat("^", max(1, end-start)))
	}
	fmt.Fprintf(&text, "  %s\n", d.Detail)
	return text.String()
}

const (
	mostDiagnostics = 200
	longestExcerpt  = 500
)

// problems collects diagnostics, once for each place however often it is expanded.
type problems struct {
	found []*hcl.Diagnostic
	seen  map[problemKey]bool
	// count includes repeats, so that a caller can tell whether its own work failed.
	count int
}

type problemKey struct {
	at   hcl.Range
	what string
}

func (p *problems) add(at hcl.Range, summary, format string, args ...any) {
	p.extend(hcl.Diagnostics{{Subject: &at, Summary: summary, Detail: strings.TrimSpace(fmt.Sprintf(format, args...))}})
}

func (p *problems) extend(diags hcl.Diagnostics) {
	for _, diag := range diags {
		p.count++
		key := problemKey{*cmp.Or(diag.Subject, &hcl.Range{}), diag.Summary + diag.Detail}
		if p.seen[key] || len(p.found) > mostDiagnostics {
			continue
		}
		if p.seen == nil {
			p.seen = map[problemKey]bool{}
		}
		p.seen[key] = true
		p.found = append(p.found, diag)
	}
}

func (p *problems) diagnostics(sources map[string]*sourceFile) Diagnostics {
	var all Diagnostics
	for _, diag := range p.found[:min(len(p.found), mostDiagnostics)] {
		one := Diagnostic{Summary: diag.Summary, Detail: diag.Detail}
		if at := diag.Subject; at != nil && sources[at.Filename] != nil {
			one.File, one.Line, one.Column, one.EndLine, one.EndColumn = at.Filename, at.Start.Line, max(1, at.Start.Column), at.End.Line, at.End.Column
			if line := sources[at.Filename].lines(at.Start.Line, 1); !sources[at.Filename].private && len(line) <= longestExcerpt && utf8.ValidString(line) {
				one.Excerpt = line
			}
		}
		all = append(all, one)
	}
	slices.SortStableFunc(all, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if len(p.found) > mostDiagnostics {
		all = append(all, Diagnostic{Summary: "Too many problems", Detail: fmt.Sprintf("Only the first %d are shown.", mostDiagnostics)})
	}
	return all
}
