package steps

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

type toolsArgs struct {
	Query  string `json:"query,omitempty" doc:"Words that must all be in a tool's name, title, description or tags."`
	Name   string `json:"name,omitempty" doc:"One tool, to return with the schemas of its arguments and result."`
	Limit  int    `json:"limit,omitempty" min:"1" max:"500" doc:"How many to list. The default is 50."`
	Offset int    `json:"offset,omitempty" min:"0" doc:"How many to skip."`
}

func (a toolsArgs) Check() error {
	if a.Name != "" && a != (toolsArgs{Name: a.Name}) {
		return engines.Invalid("name", "A name picks one tool, so it takes no query, limit or offset.")
	}
	return nil
}

func (a toolsArgs) Describe() string { return a.Name + a.Query }

type toolsFound struct {
	Tools []engines.Tool `json:"tools" doc:"Each has a name and a description. Asked for by name, it also has its input and output schemas."`
	Total int            `json:"total" doc:"How many match, listed or not."`
}

var _ = standard(Spec{
	Name:  "tools",
	Doc:   "Search the game's own commands, or get one's arguments in detail. Run them with call.",
	Class: Read,
	Needs: Has[engines.ToolLister],
}, func(ctx context.Context, env *Env, args toolsArgs) (toolsFound, error) {
	all, err := env.Session.(engines.ToolLister).Tools(ctx)
	if err != nil {
		return toolsFound{}, err
	}
	if args.Name != "" {
		return toolDetail(all, args.Name)
	}
	matching := searchTools(all, strings.Fields(strings.ToLower(args.Query)))
	page := matching[min(args.Offset, len(matching)):]
	return toolsFound{page[:min(cmp.Or(args.Limit, 50), len(page))], len(matching)}, nil
})

func toolDetail(all []engines.Tool, name string) (toolsFound, error) {
	var names []string
	for _, tool := range all {
		if tool.Name == name {
			return toolsFound{[]engines.Tool{tool}, 1}, nil
		}
		names = append(names, tool.Name)
	}
	return toolsFound{}, engines.Errorf(engines.CodeBadArguments, "the game has no tool %s", Quote(name)).WithHint("%s", Suggest(name, names))
}

// searchTools returns brief entries, with those that match by name first.
func searchTools(all []engines.Tool, words []string) []engines.Tool {
	holds := func(texts ...string) bool {
		text := strings.ToLower(strings.Join(texts, " "))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	byName, byText := []engines.Tool{}, []engines.Tool{}
	for _, tool := range all {
		firstLine, _, _ := strings.Cut(cmp.Or(tool.Description, tool.Title), "\n")
		brief := engines.Tool{Name: tool.Name, Description: firstLine, Tags: tool.Tags}
		if holds(tool.Name) {
			byName = append(byName, brief)
		} else if holds(tool.Name, tool.Title, tool.Description, strings.Join(tool.Tags, " ")) {
			byText = append(byText, brief)
		}
	}
	return append(byName, byText...)
}
