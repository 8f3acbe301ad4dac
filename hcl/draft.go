package hcl

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// Draft is a campaign to be written: one scenario of steps that were played,
// with a copy of the loaded game block and of whatever that refers to.
type Draft struct {
	// Path is the absolute file that it will be; its paths are written relative to that.
	Path    string
	Comment string
	Setup   *Setup
	Name    string
	// Rules are the scenario's own; the game's come with its block.
	Rules Rules
	// Calls are written from their Label and Given.
	Calls []steps.Call
}

// Text returns the formatted campaign. It holds no sensitive value, and pins the seed.
func (d Draft) Text() []byte {
	campaign := d.Setup.Game.Campaign
	game, scenario := d.gameText(), d.scenarioText()
	needs := needs{campaign: campaign, seen: map[string]bool{}}
	needs.scan(game + scenario)
	var comment string
	for line := range strings.Lines(strings.ReplaceAll(d.Comment, "\r", "\n")) {
		comment += "# " + strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(line, "\x00", ""), "")) + "\n"
	}
	parts := slices.Concat([]string{comment}, needs.variables, []string{needs.localsText(), game}, needs.flows, []string{scenario})
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part) + "\n"
	}
	return hclwrite.Format([]byte(strings.Join(parts, "\n")))
}

// Load checks the draft's text as if it were at its path, without writing it.
func (d Draft) Load() (*Campaign, Diagnostics) {
	original := d.Setup.Game.Campaign
	options := original.options
	options.Vars, options.VarFiles, options.Profile = nil, nil, ""
	options.Overlay = map[string][]byte{d.Path: d.Text()}
	// The text leaves sensitive values out, so they are handed over as a user would.
	withheld := d.literalSecrets()
	for name, declared := range original.variables {
		if text, isText := original.plainVars[name].(string); declared.Sensitive && isText {
			withheld[variableEnvPrefix+name] = text
		} else if declared.Sensitive {
			withheld[variableEnvPrefix+name] = condition.Show(original.plainVars[name])
		}
	}
	options.LookupEnv = func(name string) (string, bool) {
		if value, ok := withheld[name]; ok || strings.HasPrefix(name, variableEnvPrefix) {
			return value, ok
		}
		return original.options.LookupEnv(name)
	}
	campaigns, diags := Load([]string{d.Path}, options)
	return campaigns[0], diags
}

func secretVariable(attribute string) string { return "BREWRUN_" + strings.ToUpper(attribute) }

// literalSecrets finds the secrets spelt out in the game block, by the environment variable that replaces each.
func (d Draft) literalSecrets() map[string]string {
	secrets := map[string]string{}
	for _, field := range steps.Fields(reflect.TypeOf(d.Setup.Config)) {
		secret, isSecret := field.Of(d.Setup.Config).(engines.Secret)
		if attribute := d.Setup.Game.block.Body.Attributes[field.Name]; isSecret && attribute != nil {
			if _, diags := attribute.Expr.Value(nil); !diags.HasErrors() {
				secrets[secretVariable(field.Name)] = string(secret)
			}
		}
	}
	return secrets
}

func (c *Campaign) editable(block *hclsyntax.Block) (*hclwrite.File, *hclwrite.Body) {
	file, _ := hclwrite.ParseConfig([]byte(c.textAt(block.Range())+"\n"), "", hcl.InitialPos)
	// A one-line block cannot take a second attribute.
	if text := c.textAt(block.Range()); !strings.Contains(text, "\n") {
		open := block.OpenBraceRange.End.Byte - block.Range().Start.Byte
		file, _ = hclwrite.ParseConfig([]byte(text[:open]+"\n"+text[open:len(text)-1]+"\n}\n"), "", hcl.InitialPos)
	}
	return file, file.Body().Blocks()[0].Body()
}

func (d Draft) gameText() string {
	game := d.Setup.Game
	file, body := game.Campaign.editable(game.block)
	body.RemoveAttribute("root")
	if root := relative(filepath.Dir(d.Path), game.NewScope().dir(game.block.Range())); root != "." {
		body.SetAttributeValue("root", cty.StringVal(root))
	}
	secrets := d.literalSecrets()
	for _, field := range steps.Fields(reflect.TypeOf(d.Setup.Config)) {
		if _, spelt := secrets[secretVariable(field.Name)]; spelt {
			body.SetAttributeRaw(field.Name, hclwrite.TokensForFunctionCall("env", hclwrite.TokensForValue(cty.StringVal(secretVariable(field.Name)))))
		}
		if seeded, ok := d.Setup.Config.(engines.Seeded); ok && field.Name == "seed" {
			body.SetAttributeValue("seed", cty.NumberIntVal(seeded.GameSeed()))
		}
	}
	return string(file.Bytes())
}

// needs copies the variables, locals and flows that some text refers to.
type needs struct {
	campaign                 *Campaign
	seen                     map[string]bool
	variables, locals, flows []string
}

// Conditions refer to variables from inside strings, so references are found in the text.
var reference = engines.Pattern(`\b(var|local)(?:\??\.|\[\\?["'])([\pL\pN_-]+)|\b(use)\s+"((?:[^"\\]|\\.)+)"`)

func (n *needs) scan(text string) {
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		kind, name := match[1]+match[3], match[2]+match[4]
		if n.seen[kind+"."+name] {
			continue
		}
		n.seen[kind+"."+name] = true
		switch c := n.campaign; {
		case kind == "var" && c.variables[name] != nil:
			n.variables = append(n.variables, c.variableText(c.variables[name]))
		case kind == "local" && c.locals[name] != nil:
			n.locals = append(n.locals, c.textAt(c.locals[name].SrcRange))
			n.scan(c.textAt(c.locals[name].SrcRange))
		case kind == "use" && c.flows[name] != nil:
			n.flows = append(n.flows, c.textAt(c.flows[name].Range()))
			n.scan(c.textAt(c.flows[name].Range()))
		}
	}
}

func (n *needs) localsText() string {
	if len(n.locals) == 0 {
		return ""
	}
	return "locals {\n" + strings.Join(n.locals, "\n") + "\n}"
}

func (c *Campaign) variableText(declared *variable) string {
	file, body := c.editable(declared.block)
	switch {
	case declared.Sensitive:
		body.RemoveAttribute("default")
	case declared.overridden:
		body.SetAttributeValue("default", declared.value)
	}
	return string(file.Bytes())
}

func (c *Campaign) sensitiveTexts() map[string]string {
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.variables)) {
		if text, isText := c.plainVars[name].(string); isText && text != "" && c.variables[name].Sensitive {
			names[text] = name
		}
	}
	return names
}
