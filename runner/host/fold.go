package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// foldTool stands for the steps that do not fit in the list.
const foldTool = "step"

type foldArgs struct {
	Name string         `json:"name"`
	Args map[string]any `json:"args,omitempty"`
}

// These are folded first. After them, the registry's last steps are.
var seldomUsed = []string{"acknowledge", "tools", "tests", "scene", "play", "download", "upload", "look", "move", "targets", "orbit", "logs"}

func fold(offered steps.Registry, count int) (kept, folded steps.Registry) {
	names := offered.Names()
	slices.Reverse(names)
	var unlikely []string
	if offered.Find("upload") != nil {
		unlikely = []string{"orbit", "targets", "navTo"} // a web page seldom has a scene
	}
	for _, name := range slices.Concat(unlikely, seldomUsed, names) {
		if def := offered.Find(name); def != nil && len(folded) < count && !slices.Contains(folded, def) {
			folded = append(folded, def)
		}
	}
	return slices.DeleteFunc(offered, func(def *steps.Def) bool { return slices.Contains(folded, def) }), folded
}

func foldDoc(folded []*steps.Def) string {
	doc := "Run one of these steps, by its name and args."
	for _, def := range folded {
		doc += fmt.Sprintf("\n%s {%s}: %s", def.Name, strings.Join(steps.FieldNames(ownFields(def)), ", "), def.Doc)
	}
	return doc
}

// unwrap returns the name of the tool that is meant, and leaves its arguments in c.given.
func (c *call) unwrap(tool string) (string, *engines.Error) {
	if tool != foldTool {
		return tool, nil
	}
	outer := map[string]any{"game": c.take("game"), "lease": c.take("lease")}
	var args foldArgs
	if failure := c.decode(&args); failure != nil {
		return "", failure
	}
	c.given = outer
	maps.Copy(c.given, args.Args)
	return args.Name, nil
}
