package hcl

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Format returns a file in the standard layout, as UTF-8 with the line ends that it had.
func Format(path string, options Options) (formatted []byte, changed bool, diags Diagnostics) {
	file, err := options.readSource(options.absolute(path))
	if err != nil {
		return nil, false, unreadable(err)
	}
	var found problems
	if file.checkStandIns(file.parse(&found), &found); found.count > 0 {
		return nil, false, found.diagnostics(map[string]*sourceFile{file.name: file})
	}
	text := string(hclwrite.Format([]byte(file.text)))
	return file.withOwnLineEnds(text), text != file.text, nil
}

func (f *sourceFile) checkStandIns(body *hclsyntax.Body, found *problems) {
	if body == nil {
		return
	}
	for _, block := range body.Blocks {
		if isStandIn(block) {
			parseText(f.textAt(block.Range()), block.Range(), found)
		}
		f.checkStandIns(block.Body, found)
	}
}
