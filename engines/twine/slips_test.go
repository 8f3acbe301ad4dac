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
	Expect(os.WriteFile(filepath.Join(string(config.Path), "pointer.png"), []byte("version 1\noid sha256:0\n"), 0o644)).To(Succeed())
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
			Expect(p.faults()).To(ConsistOf(And(beFault(slip.code, name, slip.says), HaveField("Note", slip.code == unset || slip.code == engines.CodeBrokenLink))), slip.source)
		}
	}
},
	Entry("in SugarCube", "sugarcube-2", []slip{
		{"Or [Go on->End]] now", engines.CodeGameError, "[Go on->End]]"},
		{"<<set $x to 1> Hello", engines.CodeGameError, "macro markup is shown as text: <<set"},
		{`<img src="C:\Users\me\map.png">`, engines.CodeMissingAsset, "map.png"},
		{`<img src="pointer.png">`, engines.CodeMissingAsset, "not a picture"},
		{"You have $glod, or US$5. {{{$gold}}}", unset, "$glod"},
		{"[north -> south\nand back] [see [note]] :] [HP|MP] {{{[[a] <<set}}}", "", ""},
		{"<<goto Ping>>", endless, "without end"},
	}),
	Entry("in Harlowe", "harlowe-3", []slip{
		{"Or [Go on->End]] now", engines.CodeGameError, "Go on->End]"},
		{"(set: $x to 1 Hello", engines.CodeGameError, "macro markup is shown as text: (set:"},
		{"(nosuchthing:)(goto: 'End')", engines.CodeGameError, "nosuchthing"},
	}),
	Entry("in Chapbook", "chapbook-2", []slip{
		{"{embed passage: 'Nowhere'}", engines.CodeGameError, "Nowhere"},
		{"{reveal link: 'Look', passage: 'Nowhere'}", engines.CodeBrokenLink, "Nowhere"},
	}),
)

const (
	unset engines.Code = "unset-variable"
	// endless stands for a fault that has no one passage.
	endless engines.Code = "endless"
)
