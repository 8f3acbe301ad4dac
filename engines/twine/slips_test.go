package twine

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

// slip is a passage, and the one fault that it must give. With no code, it must give none.
type slip struct {
	source string
	code   engines.Code
	says   string
}

var _ = DescribeTable("An author's slip is reported", func(format string, slips []slip) {
	source := ":: Start\n"
	passages := "\n:: End\nDone.\n:: Ping\n<<goto Pong>>\n:: Pong\n<<goto Ping>>"
	for i, slip := range slips {
		source += fmt.Sprintf("[[Slip %d]]\n", i)
		passages += fmt.Sprintf("\n:: Slip %d\n%s", i, slip.source)
	}
	config := storyConfig(format, source+passages)
	for name, content := range map[string]string{"pointer.png": "version 1\noid sha256:0\n", "cut.png": "\x89PNG\r\n\x1a\n\x00"} {
		Expect(os.WriteFile(filepath.Join(string(config.Path), name), []byte(content), 0o644)).To(Succeed())
	}
	p := open(config)
	start := p.save()
	for i, slip := range slips {
		if i > 0 {
			p.load(start)
		}
		name := fmt.Sprintf("Slip %d", i)
		p.choose(name)
		switch slip.code {
		case "":
			Expect(p.failures()).To(BeEmpty(), slip.source)
		case endless:
			Expect(p.failures()).To(ConsistOf(beError(engines.CodeGameError, slip.says)))
		default:
			Expect(p.faults()).To(ConsistOf(And(beFault(slip.code, name, slip.says), HaveField("Note", slip.code == engines.CodeBrokenLink))), slip.source)
		}
	}
},
	Entry("in SugarCube", "sugarcube-2", []slip{
		{"Or [Go on->End]] now", engines.CodeGameError, "[Go on->End]]"},
		{"<<set $x to 1> Hello", engines.CodeGameError, "macro markup is shown as text: <<set"},
		{`<img src="C:\Users\me\map.png">`, engines.CodeMissingAsset, "map.png"},
		{`<img src="pointer.png">`, engines.CodeMissingAsset, "not a picture"},
		{`<audio src="pointer.png"></audio>`, engines.CodeMissingAsset, "not sound"},
		{`<img src="cut.png">`, engines.CodeMissingAsset, `"cut.png" cannot be shown`},
		{"You have $glod, or US$5, $USD, $$gold, #.$qu_+%. {{{$gold}}}", engines.CodeGameError, "$glod is shown"},
		{"<<set $seal to 1>><<unset $seal>>$seal is not a number, NaNa", "", ""},
		{`<<set $m to "an undefined shape">>$m <img src="#"> &lt;&lt;set the table&gt;&gt; &#91;&#91;REDACTED&#93;&#93;`, "", ""},
		{`<<set $m to "an undefined shape">>$m <<print "of " + setup.size>>`, engines.CodeGameError, "shown as undefined"},
		{"<<set $debt += 1>>You owe $debt", engines.CodeGameError, "shown as NaN"},
		{"[[1. Go on]", engines.CodeGameError, "[[1. Go on]"},
		{"[Go on|End]", engines.CodeGameError, "[Go on|End]"},
		{"[[Go on] ]", engines.CodeGameError, "[[Go on] ]"},
		{"[north -> south\nand back] [see [note]] :] [HP|MP] {{{[[a] <<set}}}", "", ""},
		{"<<goto Ping>>", endless, "without end"},
	}),
	Entry("in Harlowe", "harlowe-3", []slip{
		{"Or [Go on->End]] now", engines.CodeGameError, "Go on->End]"},
		{"[[End]] or [[Go on]", engines.CodeGameError, "[[Go on]"},
		{"[Go on]]", engines.CodeGameError, "[Go on]]"},
		{"(if: true)[ [End]] ]", engines.CodeGameError, "[End]"},
		{"(set $x to 1)", engines.CodeGameError, "(set $"},
		{"You have $glod", engines.CodeGameError, "$glod is shown, but nothing"},
		{"$later (if: false)[(set: $later to 1)] (if: true) [(if: true)[End]] [aside] (if you like) `[`(link: 'a')[b]`]`", "", ""},
		{"(set: $x to 1 Hello", engines.CodeGameError, "macro markup is shown as text: (set:"},
		{"(nosuchthing:)(goto: 'End')", engines.CodeGameError, "nosuchthing"},
	}),
	Entry("in Chapbook", "chapbook-2", []slip{
		{"{lnk to: 'End'}", engines.CodeGameError, "{lnk to:"},
		{"[if false] The butler did it.", engines.CodeGameError, "[if false]"},
		{`\[if only\] he said`, "", ""},
		{"You have {glod}", engines.CodeGameError, "{glod} is shown"},
		{"{embed passage: 'Nowhere'}", engines.CodeGameError, "Nowhere"},
		{"{reveal link: 'Look', passage: 'Nowhere'}", engines.CodeBrokenLink, "Nowhere"},
	}),
	Entry("in Snowman", "snowman-1", []slip{{"<% if (true) { > Hello", engines.CodeGameError, "<% if"}}),
	Entry("in Sugarcane", "sugarcane", []slip{{"[[End]] or [[Go on]", engines.CodeGameError, "[[Go on]"}}),
)

// endless stands for a fault that has no one passage.
const endless engines.Code = "endless"
