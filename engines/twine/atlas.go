package twine

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brewrun/brewrun/engines"
)

type passage struct {
	name, source string
	tags         []string
}

// publishedStory is what a compiled file declares.
type publishedStory struct {
	format, start string
	passages      []passage
	script        string
}

func readStory(path string) ([]byte, error) {
	file, err := storyFile(path)
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return source, err
}

// Twine 1 escapes line breaks, tabs and backslashes.
var twine1Escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\s`, `\`)

func parseStory(source []byte) publishedStory {
	story := publishedStory{start: "Start"}
	startNode := ""
	tokens := html.NewTokenizer(bytes.NewReader(source))
	text := func() string {
		if tokens.Next() != html.TextToken {
			return ""
		}
		return string(tokens.Text())
	}
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken {
			continue
		}
		tag := tokens.Token()
		attributes := map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		tags := strings.Fields(attributes["tags"])
		switch {
		case tag.Data == "tw-storydata":
			story.format, startNode = attributes["format"], attributes["startnode"]
		case tag.Data == "tw-passagedata":
			story.passages = append(story.passages, passage{name: attributes["name"], source: text(), tags: tags})
			if attributes["pid"] == startNode {
				story.start = attributes["name"]
			}
		case attributes["tiddler"] != "":
			story.format = "twine 1"
			story.passages = append(story.passages, passage{name: attributes["tiddler"], source: twine1Escapes.Replace(text()), tags: tags})
		case attributes["type"] == "text/twine-javascript":
			story.script += text()
		}
	}
	story.format = strings.ToLower(story.format)
	return story
}

// Atlas implements engines.Mapper. It is empty for a game that is not a Twine story in a file.
func (c *Config) Atlas() (engines.Atlas, error) {
	if c.Path == "" {
		return engines.Atlas{}, nil
	}
	source, err := readStory(string(c.Path))
	if err != nil {
		return engines.Atlas{}, err
	}
	story := parseStory(source)
	if len(story.passages) == 0 {
		return engines.Atlas{}, nil
	}
	exists := map[string]bool{}
	for _, p := range story.passages {
		exists[p.name] = true
	}
	atlas := engines.Atlas{Start: story.start}
	linked, included := map[string]bool{story.start: true}, map[string]bool{}
	for _, p := range append(story.passages, passage{source: story.script}) {
		links, includes := references(p.source, story.format, exists)
		if p.name == "StoryInterface" { // where data-passage fills an element with the passage
			links, includes = nil, append(includes, links...)
		}
		for _, name := range links {
			linked[name] = true
		}
		for _, name := range includes {
			included[name] = true
		}
		if p.name != "" {
			atlas.Places = append(atlas.Places, engines.Place{Name: p.name, Links: links, Words: comparedWords(p.source), Unshown: story.role(p)})
		}
	}
	for i, place := range atlas.Places {
		if linked[place.Name] {
			atlas.Places[i].Unshown = ""
		} else if included[place.Name] {
			atlas.Places[i].Unshown = cmp.Or(place.Unshown, "include")
		}
	}
	return atlas, nil
}

var (
	specialName = engines.Pattern(`^(Story(Init|Title|Subtitle|Author|Banner|Caption|DisplayTitle|Interface|Menu|Share|Settings|Includes|Data)|Passage(Ready|Done|Header|Footer)|Menu(Story|Share|Options))$`)
	specialTags = map[string]string{
		"startup": "start-up", "init": "start-up", "debug-startup": "start-up",
		"header": "header", "debug-header": "header", "footer": "footer", "debug-footer": "footer",
		"widget": "widget", "script": "script", "stylesheet": "stylesheet", "annotation": "note", "Twine.private": "note",
		"Twine.image": "media", "Twine.audio": "media", "Twine.video": "media", "Twine.vtt": "media",
	}
)

// role says what a passage is for, if the format never shows it by itself.
func (s publishedStory) role(p passage) string {
	if i := slices.IndexFunc(p.tags, func(tag string) bool { return specialTags[tag] != "" }); i >= 0 {
		return specialTags[p.tags[i]]
	}
	switch {
	case p.name == "StoryTitle" || p.name == "StoryData":
		return "interface"
	case !specialName().MatchString(p.name) || !strings.Contains(s.format, "sugar") && s.format != "twine 1" && s.format != "":
		return ""
	case p.name == "StoryInit":
		return "start-up"
	default:
		return "interface"
	}
}
