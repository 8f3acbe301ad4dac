package hcl

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// File is the absolute file that declares the game.
func (g *Game) File() string { return g.Campaign.sources[g.Source.File].path }

// AppendGames returns a campaign file, which need not exist, with game blocks added,
// in UTF-8 with the line ends that it had. The result is checked but not written.
func AppendGames(path, blocks string, options Options) ([]byte, Diagnostics) {
	path = options.absolute(path)
	file, err := options.readSource(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		file = &sourceFile{}
	case err != nil:
		return nil, unreadable(err)
	default:
		campaigns, diags := Load([]string{path}, options)
		if len(diags) > 0 {
			return nil, diags
		}
		if games := campaigns[0].Games; len(games) == 1 {
			file.text = namingGame(file.text, games[0].Name)
		}
	}
	text := file.withOwnLineEnds(strings.TrimLeft(strings.TrimRight(file.text, "\n")+"\n\n", "\n") + string(hclwrite.Format([]byte(blocks))))
	options.Overlay = map[string][]byte{path: text}
	_, diags := Load([]string{path}, options)
	return text, diags
}

// namingGame makes the scenarios of a one-game campaign say which game they play.
func namingGame(text, game string) string {
	file, _ := hclwrite.ParseConfig([]byte(text), "", hcl.InitialPos)
	named := false
	for _, block := range file.Body().Blocks() {
		if body := block.Body(); block.Type() == "scenario" && body.GetAttribute("game") == nil {
			rest := body.BuildTokens(nil)
			body.Clear()
			body.AppendNewline()
			body.SetAttributeValue("game", cty.StringVal(game))
			body.AppendUnstructuredTokens(rest)
			named = true
		}
	}
	if !named {
		return text
	}
	return string(file.Bytes())
}
