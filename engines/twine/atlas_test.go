package twine

import (
	"html"
	"path/filepath"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/engines"
)

// published builds a story with no format code, from triples of name, tags and source.
func published(format string, passages ...string) string {
	page := `<script>"<tw-passagedata name=decoy>"</script><tw-storydata format="` + format + `" startnode="0">`
	for i := 0; i < len(passages); i += 3 {
		page += `<tw-passagedata tags="` + passages[i+1] + `" name="` + html.EscapeString(passages[i]) + `" pid="` + strconv.Itoa(i) + `">` +
			html.EscapeString(passages[i+2]) + `</tw-passagedata>`
	}
	return page + "</tw-storydata>"
}

func atlasOf(page string) engines.Atlas {
	GinkgoHelper()
	return must(configFor(folder(map[string]string{"story.html": page})).Atlas())
}

var _ = Describe("The atlas", func() {
	DescribeTable("finds where a passage leads", func(source string, links ...string) {
		Expect(atlasOf(published("SugarCube", "Début", "", source, "Hall", "", "")).Places[0].Links).To(ConsistOf(links))
	},
		Entry(nil, `[[Hall]] [[go|Hall]] [[a->b->Hall]] [[Hall<-go]] [[go|Hall][$x to 1]] [[Nowhere]]`, "Hall", "Nowhere"),
		Entry(nil, `<<link "Début" "Hall">><</link>>`, "Hall"),
		Entry(nil, `<<link "Hall">><</link>> [[go|$where]] [[site|https://example.com]]`),
		Entry(nil, `(link-goto: "Début", 'Hall')`, "Hall"),
		Entry(nil, `{link to: 'Hall'}`, "Hall"),
		Entry(nil, `[img[door.png][Hall]]`, "Hall"),
	)

	It("marks what is never shown by itself, in a UTF-16 file too", func() {
		page := published("SugarCube",
			"Début", "", `<<include "Map">><<include [[Bag]]>><<include "Hall">>[[Hall]]`, "Hall", "", "", "Orphan", "", "", "Map", "", "", "Bag", "", "",
			"StoryInit", "", "", "StoryCaption", "", "", "Tools", "nobr widget", "", "Top", "header", "",
			"StoryInterface", "", `<div data-passage="Menu"></div>`, "Menu", "", "")
		atlas := atlasOf(must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(page)))
		unshown := map[string]string{}
		for _, place := range atlas.Places {
			unshown[place.Name] = place.Unshown
		}
		Expect(atlas.Start).To(Equal("Début"))
		Expect(unshown).To(Equal(map[string]string{
			"Début": "", "Hall": "", "Orphan": "", "Map": "include", "Bag": "include",
			"StoryInit": "start-up", "StoryCaption": "interface", "Tools": "widget", "Top": "header", "StoryInterface": "interface", "Menu": "include",
		}))
	})

	It("lists the words that a passage compares against", func() {
		source := `<<if $word is "mellon" or $word === 'friend'>><<set $word to "no">>(if: $word is not "mellon")`
		Expect(atlasOf(published("SugarCube", "Door", "", source)).Places[0].Words).To(Equal([]string{"mellon", "friend"}))
	})

	It("reads Twine 1, and finds nothing in a plain page", func() {
		atlas := atlasOf(`<div id="storeArea"><div tiddler="Start" tags="">Hi\n&lt;&lt;Bag&gt;&gt;[[End]]</div><div tiddler="End"></div><div tiddler="Bag">x</div></div>`)
		Expect(atlas.Places).To(Equal([]engines.Place{{Name: "Start", Links: []string{"End"}}, {Name: "End"}, {Name: "Bag", Unshown: "include"}}))
		Expect(atlasOf("<p>Hello").Places).To(BeEmpty())
	})
})

var _ = DescribeTable("A game block is refused", func(change func(c *Config), attribute, detail string) {
	config := configFor(folder(map[string]string{"a.html": "", "b.html": "", "story.twee": ""}))
	change(config)
	Expect(config.Check(false).(interface{ Unwrap() []error }).Unwrap()).To(
		ContainElement(And(HaveField("Attribute", attribute), HaveField("Detail", ContainSubstring(detail)))))
},
	Entry("with no story", func(c *Config) { c.Path = "" }, "path", "needs path"),
	Entry("with a folder of several", func(*Config) {}, "path", "no index.html and 2 other"),
	Entry("with a missing file", func(c *Config) { c.Path += "/c.html" }, "path", "cannot be read"),
	Entry("with Twee", func(c *Config) { c.Path = engines.Path(filepath.Join(string(c.Path), "story.twee")) }, "path", "compile it with Tweego"),
	Entry("with a path and a url", func(c *Config) { c.URL = "http://localhost" }, "url", "not both"),
	Entry("with a file url", func(c *Config) { c.Path, c.URL = "", "file:///a.html" }, "url", "use path"),
	Entry("with an address for a host", func(c *Config) { c.AllowHosts = []string{"https://example.com"} }, "allow_hosts", "not a host"),
	Entry("with no viewport", func(c *Config) { c.Viewport.Width = 0 }, "viewport", "from 1 to"),
)
