// Package html writes index.html: one file that opens from disk, with its data, script and style inside.
package html

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"regexp"
	"sync"

	"github.com/brewrun/brewrun/reporters"
)

// Signature is near the start of the file.
const Signature = `<meta name="generator" content="brewrun">`

// The policy lets the page run its own script and show images beside it, and nothing else.
const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
` + Signature + `
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
<body>
<noscript>This report needs JavaScript. report.json and junit.xml, beside it, hold the same results.</noscript>
`

//go:embed page/*.js page/*.css
var page embed.FS

// A page on disk cannot import modules, so they are joined into one. They share
// its scope, and only main.js, which goes last, may use another while loading.
var moduleSyntax = regexp.MustCompile(`(?m)^import [^;]*;\n|^export `)

type assets struct{ script, scriptHash, style string }

var bundle = sync.OnceValue(func() assets {
	join := func(pattern string) []byte {
		names, _ := fs.Glob(page, pattern)
		var joined, last []byte
		for _, name := range names {
			if source, _ := page.ReadFile(name); name == "page/main.js" {
				last = source
			} else {
				joined = append(joined, source...)
			}
		}
		return bytes.ReplaceAll(append(joined, last...), []byte("\r"), nil)
	}
	script := moduleSyntax.ReplaceAll(join("page/*.js"), nil)
	hash := sha256.Sum256(script)
	return assets{string(script), base64.StdEncoding.EncodeToString(hash[:]), string(join("page/*.css"))}
})

// Write writes the page. Each attempt's steps are a block of their own, parsed only when they are shown.
func Write(out *bufio.Writer, recording *reporters.Recording) error {
	assets := bundle()
	title := reporters.OneLine(fmt.Sprintf("%s: %s · brewrun", recording.Name, recording.Status))
	fmt.Fprintf(out, head, assets.scriptHash, html.EscapeString(title), assets.style)
	data := bufio.NewWriter(scriptText{out})
	block := func(id string, write func() error) error {
		fmt.Fprintf(out, `<script type="application/json" id="%s">`, id)
		if err := write(); err != nil {
			return err
		}
		_ = data.Flush()
		_, err := out.WriteString("</script>\n")
		return err
	}
	if err := block("report", func() error { return recording.WriteOutline(data) }); err != nil {
		return err
	}
	glance := func(scenario reporters.ScenarioReport) error { return json.NewEncoder(data).Encode(glanceAt(scenario)) }
	if err := block("glances", func() error { return reporters.WriteArray(data, recording.Scenarios, glance) }); err != nil {
		return err
	}
	for i, scenario := range recording.Scenarios {
		for _, attempt := range append([]reporters.Attempt{scenario.Attempt}, scenario.OtherAttempts...) {
			if err := block(fmt.Sprintf("steps-%d-%d", i, attempt.Number), func() error { return recording.WriteSteps(data, attempt) }); err != nil {
				return err
			}
		}
	}
	_, err := fmt.Fprintf(out, "<script type=\"module\">%s</script>\n", assets.script)
	return err
}

// scriptText keeps JSON from ending the script element that holds it.
type scriptText struct{ out io.Writer }

func (s scriptText) Write(data []byte) (int, error) {
	_, err := s.out.Write(bytes.ReplaceAll(data, []byte("<"), []byte(`\u003c`)))
	return len(data), err
}
