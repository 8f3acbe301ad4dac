// Package twee compiles Twee sources against the story formats installed where
// Tweego looks, for tests and benchmarks. A compiled story holds the format's own
// code, so none is committed.
package twee

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Find returns the file of a format such as "harlowe-3", or nothing.
func Find(format string) string {
	home, _ := os.UserHomeDir()
	for _, dir := range append(filepath.SplitList(os.Getenv("TWEEGO_PATH")), filepath.Join(home, "storyformats")) {
		for _, file := range []string{"format.js", "header.html"} {
			if found, _ := filepath.Glob(filepath.Join(dir, format+"*", file)); len(found) > 0 {
				return found[len(found)-1]
			}
		}
	}
	return ""
}

// Missing is the reason to skip when Find finds nothing.
func Missing(format string) string {
	return "the story format " + format + " is not in $TWEEGO_PATH or ~/storyformats"
}

type passage struct{ name, tags, text string }

var header = regexp.MustCompile(`(?m)^:: *([^\[{\n]+?) *(?:\[(.*?)\])? *(?:\{.*\})?$`)

// parse lets a later passage replace an earlier one of the same name.
func parse(source string) []passage {
	var passages []passage
	index := map[string]int{}
	texts := header.Split(source, -1)[1:]
	for i, match := range header.FindAllStringSubmatch(source, -1) {
		p := passage{name: match[1], tags: match[2], text: strings.TrimSpace(texts[i])}
		if at, seen := index[p.name]; seen {
			passages[at] = p
			continue
		}
		index[p.name] = len(passages)
		passages = append(passages, p)
	}
	return passages
}

// Compile publishes a story that begins at the passage Start.
func Compile(formatFile, source string) ([]byte, error) {
	format, err := os.ReadFile(formatFile)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(formatFile) == ".html" {
		return compileTwine1(string(format), parse(source)), nil
	}
	// The file is JavaScript, and not always JSON, so only these strings are read.
	field := func(name string) (value string) {
		if at := regexp.MustCompile(`"` + name + `":\s*"`).FindIndex(format); at != nil {
			_ = json.NewDecoder(strings.NewReader(string(format[at[1]-1:]))).Decode(&value)
		}
		return value
	}
	title, start := "Untitled", 0
	var script, style, passages strings.Builder
	for i, p := range parse(source) {
		switch {
		case p.name == "StoryTitle":
			title = html.EscapeString(p.text)
		case p.name == "StoryData":
		case p.tags == "script":
			script.WriteString(p.text + "\n")
		case p.tags == "stylesheet":
			style.WriteString(p.text + "\n")
		default:
			if p.name == "Start" {
				start = i + 1
			}
			fmt.Fprintf(&passages, `<tw-passagedata pid="%d" name="%s" tags="%s">%s</tw-passagedata>`,
				i+1, html.EscapeString(p.name), p.tags, html.EscapeString(p.text))
		}
	}
	data := fmt.Sprintf(`<tw-storydata name="%s" startnode="%d" ifid="7B1E0C52-3A44-4D6B-9F10-5C2E8A9D6B31" format="%s" format-version="%s" options="" hidden>`+
		`<style role="stylesheet" id="twine-user-stylesheet" type="text/twine-css">%s</style>`+
		`<script role="script" id="twine-user-script" type="text/twine-javascript">%s</script>%s</tw-storydata>`,
		title, start, field("name"), field("version"), &style, &script, &passages)
	return []byte(strings.NewReplacer("{{STORY_NAME}}", title, "{{STORY_DATA}}", data).Replace(field("source"))), nil
}

func compileTwine1(page string, passages []passage) []byte {
	escape := strings.NewReplacer(`\`, `\s`, "\n", `\n`, "\t", `\t`)
	var store strings.Builder
	for _, p := range passages {
		fmt.Fprintf(&store, `<div tiddler="%s" tags="%s">%s</div>`, html.EscapeString(p.name), p.tags, escape.Replace(html.EscapeString(p.text)))
	}
	return []byte(strings.NewReplacer(`"STORY_SIZE"`, strconv.Quote(strconv.Itoa(len(passages))), `"STORY"`, store.String()).Replace(page))
}
