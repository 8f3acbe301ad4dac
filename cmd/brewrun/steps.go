package main

import (
	"fmt"
	"reflect"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

func (a *app) stepsCommand() *cobra.Command {
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:       "steps [STEP…]",
		Short:     "List the steps, or describe some",
		ValidArgs: a.steps.Names(),
		RunE: func(_ *cobra.Command, names []string) error {
			defs, err := a.namedSteps(names)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(a.stepSchemas(defs))
			case asMarkdown:
				fmt.Fprint(a.stdout, a.stepReference(defs))
			default:
				a.describeSteps(defs, len(names) > 0)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each step with its JSON Schema")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print the step reference")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func (a *app) namedSteps(names []string) (defs steps.Registry, err error) {
	if len(names) == 0 {
		return a.steps, nil
	}
	for _, name := range names {
		def := a.steps.Find(name)
		if def == nil {
			return nil, engines.Errorf(engines.CodeBadArguments, "there is no step %q", name).WithHint("%s", steps.Suggest(name, a.steps.Names()))
		}
		defs = append(defs, def)
	}
	return defs, nil
}

// enginesFor lists the engines that can do a step with no bind block, given a game that offers it.
func (a *app) enginesFor(def *steps.Def) []string {
	names := []string{}
	for _, engine := range a.engines {
		if def.Needs == nil || def.Needs(engine.NewConfig().Prototype()) {
			names = append(names, engine.Names()[0])
		}
	}
	return names
}

func (a *app) stepSchemas(defs steps.Registry) (schemas []map[string]any) {
	for _, def := range defs {
		schemas = append(schemas, map[string]any{"name": def.Name, "class": def.Class, "description": def.Doc, "engines": a.enginesFor(def), "arguments": def.Schema()})
	}
	return schemas
}

func (a *app) describeSteps(defs steps.Registry, inFull bool) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, def := range defs {
		if !inFull {
			first, _, _ := strings.Cut(def.Doc, ". ")
			fmt.Fprintf(table, "%s\t%s\t%s\n", def.Name, def.Class, steps.Sentence(first))
			continue
		}
		fmt.Fprintf(table, "%s (%s; %s)\n\n%s\n\n", def.Name, def.Class, strings.Join(a.enginesFor(def), ", "), def.Doc)
		for _, field := range append(append([]steps.Field{}, steps.Fields(def.Args)...), steps.CommonFields()...) {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", field.Name, field.Kind(), fieldDoc(field))
		}
		fmt.Fprintf(table, "\nResult: %s\n\n", resultDoc(def))
	}
	if !inFull {
		fmt.Fprintln(table, "\nFor a step's attributes: brewrun steps NAME")
	}
}

func fieldDoc(field steps.Field) string {
	doc := field.Doc
	if len(field.Enum) > 0 {
		doc += " One of " + strings.Join(field.Enum, ", ") + "."
	}
	if field.Required {
		doc = "Required. " + doc
	}
	return strings.TrimSpace(doc)
}

func resultDoc(def *steps.Def) string {
	if def.Returns != "" {
		return def.Returns
	}
	if def.Result.Kind() != reflect.Struct || len(steps.Fields(def.Result)) == 0 {
		return "none."
	}
	return "`" + strings.Join(steps.FieldNames(steps.Fields(def.Result)), "`, `") + "`."
}

func (a *app) stepReference(defs steps.Registry) string {
	var page strings.Builder
	page.WriteString("# Steps\n\n<!-- Generated: brewrun steps --markdown > docs/steps.md -->\n\n" +
		"A step is a block in a campaign and a tool over MCP, with the same attributes. Its label names its result and its evidence.\n" +
		"[Engines](engines.md) says which engines can do each step.\n\n" +
		"A step's class decides what a [lease](agents.md#leases-and-roles) allows by default. A *read* step changes nothing, a *play* step does\n" +
		"what a player could, and a *lifecycle* step does what only a developer could.\n\nEvery step also takes:\n")
	attributeTable(&page, steps.CommonFields())
	for _, def := range defs {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\nClass: %s. Result: %s\n", def.Name, def.Doc, def.Class, resultDoc(def))
		attributeTable(&page, steps.Fields(def.Args))
	}
	return page.String()
}

func attributeTable(page *strings.Builder, fields []steps.Field) {
	if len(fields) > 0 {
		page.WriteString("\n| Attribute | Type | Meaning |\n|---|---|---|\n")
	}
	for _, field := range fields {
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", field.Name, field.Kind(), strings.ReplaceAll(fieldDoc(field), "|", `\|`))
	}
}
