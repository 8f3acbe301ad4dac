package mcp_test

import (
	"bytes"
	"image"
	"image/jpeg"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = It("blurs a scaled capture too while a sensitive value is on the screen", func() {
	clitest.Program("chromium")
	playing := newAgent(clitest.NewProject(map[string]string{
		"gate.html": `<!doctype html><body style="background: repeating-linear-gradient(90deg, #000 0 5px, #fff 5px 10px)"><label>Name <input></label>`,
		"campaign.hcl": `
variable "key" { sensitive = true }
game "gate" {
  engine   = "twine"
  path     = "gate.html"
  viewport = { width = 1600, height = 100 }
}`}), "campaign.hcl", "--var", "key=open-sesame")
	stripes := func() (count int) {
		result, _ := playing.try("capture", nil)
		shown := must(jpeg.Decode(bytes.NewReader(result.Content[1].(*sdk.ImageContent).Data))).(*image.YCbCr)
		for x := 1; x < shown.Rect.Dx(); x++ {
			if shown.YCbCrAt(x-1, 80).Y < 128 && shown.YCbCrAt(x, 80).Y >= 128 {
				count++
			}
		}
		return count
	}
	Expect(stripes()).To(BeNumerically(">", 150))
	playing.do("fill", args{"input": "Name", "value": "open-sesame"})
	Expect(stripes()).To(BeNumerically("<", 20))
})
