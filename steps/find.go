package steps

import (
	"cmp"
	"context"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

const defaultFindLimit = 20

type findArgs struct {
	Text     string `json:"text,omitempty" doc:"Text to look for, ignoring case."`
	Selector string `json:"selector,omitempty" doc:"A CSS selector on the web, or an object's path."`
	Exact    bool   `json:"exact,omitempty" doc:"Match only a whole label."`
	Kind     string `json:"kind,omitempty" enum:"link,button,input,dialog,text" doc:"Keep only this kind."`
	Offset   int    `json:"offset,omitempty" min:"0" doc:"Leave out this many matches, to page through them."`
	Limit    int    `json:"limit,omitempty" min:"1" doc:"Return at most this many; the default is 20."`
}

func (a findArgs) locator() engines.Locator {
	return engines.Locator{Text: a.Text, Selector: a.Selector, Exact: a.Exact}
}

func (a findArgs) Check() error     { return checkLocator(a.locator()) }
func (a findArgs) Describe() string { return describeLocator(a.locator()) }

type findResult struct {
	Count    int               `json:"count" doc:"How many match in all."`
	Elements []engines.Element `json:"elements" doc:"The matches, best first, each with a selector for click."`
}

var _ = standard(Spec{
	Name: "find",
	Doc: "Search the whole screen, sidebars and frames included, by text or selector. With neither, list the controls and any dialog. " +
		"Finding nothing is an answer, not a failure.",
	Class: Read,
	Needs: Has[engines.Finder],
}, func(ctx context.Context, env *Env, args findArgs) (findResult, error) {
	finder, _ := Ability[engines.Finder](env.Game, "find")
	elements, err := finder.Find(ctx, args.locator())
	elements = slices.DeleteFunc(append([]engines.Element{}, elements...), func(element engines.Element) bool {
		return args.Kind != "" && element.Kind != args.Kind
	})
	page := elements[min(args.Offset, len(elements)):]
	return findResult{Count: len(elements), Elements: page[:min(cmp.Or(args.Limit, defaultFindLimit), len(page))]}, err
})
