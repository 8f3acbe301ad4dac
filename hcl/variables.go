package hcl

import (
	"runtime"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/brewrun/brewrun/steps/condition"
)

const variableEnvPrefix = "BREWRUN_VAR_"

type variable struct {
	Description string `json:"description,omitempty"`
	Sensitive   bool   `json:"sensitive,omitempty"`

	block *hclsyntax.Block
	value cty.Value
	// overridden means that the value is not the default.
	overridden bool
}

// givenVariable is a value from outside the campaign: an expression from a file, or text.
type givenVariable struct {
	expression hcl.Expression
	text       string
	at         hcl.Range
}

func (o Options) baseContext() *hcl.EvalContext {
	return &hcl.EvalContext{
		Functions: functions(o.LookupEnv),
		Variables: map[string]cty.Value{"brewrun": cty.ObjectVal(o.builtins())},
	}
}

func (o Options) builtins() map[string]cty.Value {
	return map[string]cty.Value{"executable": cty.StringVal(o.Executable), "os": cty.StringVal(runtime.GOOS)}
}

func (o Options) givenVariables(sources map[string]*sourceFile, found *problems) map[string]givenVariable {
	given := map[string]givenVariable{}
	for _, path := range o.VarFiles {
		body := o.parseFile(o.absolute(path), hcl.Range{}, sources, found)
		if file := sources[relative(o.Dir, o.absolute(path))]; file != nil {
			file.private = true
		}
		if body == nil {
			continue
		}
		for _, block := range body.Blocks {
			found.add(block.TypeRange, "Unknown block", "A file of variables holds only lines such as: seed = 7")
		}
		for name, attribute := range body.Attributes {
			given[name] = givenVariable{expression: attribute.Expr, at: attribute.NameRange}
		}
	}
	for name, text := range o.Vars {
		given[name] = givenVariable{text: text}
	}
	return given
}

func (l *loader) loadVariables(given map[string]givenVariable) {
	values := map[string]cty.Value{}
	l.plainVars = map[string]any{}
	for _, block := range l.blocks["variable"] {
		name, ok := l.names.named(block, l.found)
		if !ok {
			continue
		}
		declared := &variable{block: block}
		noBlocks(block, l.found)
		l.NewScope().decode(block, l.found, []string{"type", "default"}, declared)
		declared.value = l.variableValue(name, declared, given)
		l.variables[name], values[name] = declared, declared.value
		if declared.value.IsWhollyKnown() {
			l.plainVars[name] = toPlain(declared.value)
		}
		if declared.Sensitive {
			l.concealLeaves(declared.value, SensitiveValues.AddSensitive)
			values[name] = declared.value.Mark(sensitiveMark{})
		}
	}
	l.globals.Variables[condition.Var] = cty.ObjectVal(values)
}

func (l *loader) variableValue(name string, declared *variable, all map[string]givenVariable) cty.Value {
	wanted := l.typeOf(declared.block)
	given, isGiven := all[name]
	if !isGiven {
		given.text, isGiven = l.options.LookupEnv(variableEnvPrefix + name)
	}
	declared.overridden = isGiven
	fallback := declared.block.Body.Attributes["default"]
	var value cty.Value
	switch {
	case isGiven && given.expression == nil:
		if wanted == cty.DynamicPseudoType && fallback != nil {
			wanted = likeDefault(l.NewScope().evaluate(fallback.Expr, &problems{}))
		}
		value, given.at = parseVariable(given.text, wanted), declared.block.DefRange()
	case isGiven && declared.Sensitive:
		// HCL's own message would repeat a value that lacks its quotes.
		var unsaid problems
		if value = l.NewScope().evaluate(given.expression, &unsaid); unsaid.count > 0 {
			l.found.add(given.at, "Invalid value", "The value of the sensitive variable %q cannot be evaluated. Text goes in double quotes.", name)
		}
	case isGiven:
		value = l.NewScope().evaluate(given.expression, l.found)
	case fallback != nil:
		value, given.at = l.NewScope().evaluate(fallback.Expr, l.found), fallback.Expr.Range()
	default:
		l.found.add(declared.block.DefRange(), "Variable has no value", "Give it a default, or pass --var %s=VALUE, or set %s%[1]s.", name, variableEnvPrefix)
		return cty.DynamicVal
	}
	if declared.Sensitive {
		l.concealLeaves(value, SensitiveValues.AddSensitive)
	}
	converted, err := convert.Convert(value, wanted)
	if err != nil {
		l.found.add(given.at, "Invalid value", "The value of the variable %q does not fit: %v.", name, err)
		return cty.DynamicVal
	}
	return converted
}

func (l *loader) typeOf(block *hclsyntax.Block) cty.Type {
	attribute := block.Body.Attributes["type"]
	if attribute == nil {
		return cty.DynamicPseudoType
	}
	wanted, diags := typeexpr.TypeConstraint(attribute.Expr)
	l.found.extend(diags)
	return wanted
}

// likeDefault types text for a variable with no type, so that --var seed=3 stays a number.
func likeDefault(fallback cty.Value) cty.Type {
	switch given := fallback.Type(); {
	case given.IsTupleType():
		return cty.List(cty.DynamicPseudoType)
	case given.IsObjectType():
		return cty.Map(cty.DynamicPseudoType)
	default:
		return given
	}
}

// parseVariable leaves text that is no expression as a string, which then fails to convert.
func parseVariable(text string, wanted cty.Type) cty.Value {
	if wanted.IsPrimitiveType() || wanted == cty.DynamicPseudoType {
		return cty.StringVal(text)
	}
	expression, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if !diags.HasErrors() {
		if value, diags := expression.Value(nil); !diags.HasErrors() {
			return value
		}
	}
	return cty.StringVal(text)
}

func (l *loader) loadLocals() {
	var order []string
	for _, block := range l.blocks["locals"] {
		noLabel(block, l.found)
		noBlocks(block, l.found)
		for _, attribute := range inSourceOrder(block.Body.Attributes) {
			if first := l.locals[attribute.Name]; first != nil {
				l.found.add(attribute.NameRange, "Declared twice", "local.%s is also declared at %s:%d.", attribute.Name, first.SrcRange.Filename, first.SrcRange.Start.Line)
				continue
			}
			l.locals[attribute.Name], order = attribute, append(order, attribute.Name)
		}
	}
	values := map[string]cty.Value{}
	for _, name := range order {
		l.evaluateLocal(name, order, values, nil)
	}
	l.globals.Variables["local"] = cty.ObjectVal(values)
}

// evaluateLocal evaluates what a local refers to first, so that their order does not matter.
func (l *loader) evaluateLocal(name string, all []string, values map[string]cty.Value, within []string) cty.Value {
	if value, done := values[name]; done {
		return value
	}
	attribute := l.locals[name]
	if slices.Contains(within, name) {
		l.found.add(attribute.NameRange, "Locals refer to each other", "local.%s depends on itself.", name)
		return cty.DynamicVal
	}
	needed := map[string]cty.Value{}
	for _, traversal := range attribute.Expr.Variables() {
		switch other := fieldOf(traversal); {
		case traversal.RootName() != "local":
		case l.locals[other] == nil:
			l.found.add(traversal.SourceRange(), "Unknown name", "%s", unknownName("local", other, all))
			values[name] = cty.DynamicVal
			return cty.DynamicVal
		default:
			needed[other] = l.evaluateLocal(other, all, values, append(within, name))
		}
	}
	values[name] = l.NewScope().with("local", cty.ObjectVal(needed)).evaluate(attribute.Expr, l.found)
	return values[name]
}
