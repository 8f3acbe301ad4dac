package gabp

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/schema"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func toolChecks() []check {
	described := maps.Clone(shape.Tool)
	described["name"] = shape.Filled
	return []check{
		rule("tools.shape", must, "every tool has a name, a title, a description and both schemas", everyTool(shape.Open(described))),
		rule("tools.closed", must, "a tool's descriptor has no other keys", everyTool(func(name string, tool any) error {
			if err := shape.Only(shape.Tool)(name, tool); err != nil {
				return conformance.Warnf("%v", err)
			}
			return nil
		})),
		rule("tools.names", must, "tools have distinct names such as door/open", func(p *probe) error {
			var names []any
			return everyTool(func(_ string, tool any) error {
				if names = append(names, text(tool, "name")); slices.Index(names, names[len(names)-1]) < len(names)-1 {
					return fmt.Errorf("%q is listed twice", text(tool, "name"))
				}
				return shape.Name("a tool's name", text(tool, "name"))
			})(p)
		}),
		rule("tools.schemas", should, "their schemas are JSON Schema", everyTool(judgeSchemas)),
		rule("tools.filter", should, "filter.tags narrows the list", inSession(checkFilter, wire.MethodToolsList)),
		rule("tools.unknown", must, "an unknown tool gets an error, which should be -32400", inSession(func(p *probe) error {
			reply, err := p.ask(wire.MethodToolsCall, toolCall(noTool, nil))
			if err != nil {
				return err
			}
			if err = refusal("an unknown tool", reply, nil, wire.CodeToolNotFound); err != nil && reply.refused() {
				return conformance.Warnf("%v", err)
			}
			return err
		}, wire.MethodToolsCall)),
		rule("tools.arguments", must, "values under arguments reach the tool", using(Echo, reaches("arguments"))),
		rule("tools.parameters", interop, "values under parameters, where GABS puts them, reach it too", using(Echo, reaches("parameters"))),
		rule("tools.validate", must, "a missing or mistyped argument gets the error -32602", using(Echo, checkArguments)),
		rule("tools.output", should, "a result fits its tool's outputSchema", using(Echo, func(p *probe, echo Probe) error {
			result, err := p.trigger(echo)
			if err != nil {
				return err
			}
			checker, err := schema.Parse(at[object](p.tool(echo.Tool), "outputSchema"))
			if err != nil {
				return conformance.Skipf("the schema does not compile; see tools.schemas")
			}
			if err := checker.Fits(result); err != nil {
				return fmt.Errorf("the result of %s: %w", echo.Tool, err)
			}
			return nil
		})),
	}
}

// everyTool judges each descriptor, and attaches only the one at fault.
func everyTool(judge shape.Shape) func(*probe) error {
	return inSession(func(p *probe) error {
		listed, err := p.get(wire.MethodToolsList, nil)
		if err == nil {
			err = shape.Open(shape.Fields{"tools": shape.List(shape.Map)})("result", listed)
		}
		if err != nil {
			return err
		}
		for _, tool := range at[[]any](listed, "tools") {
			if err := judge(text(tool, "name"), tool); err != nil {
				return conformance.ResultOf(err).With(conformance.Frame{Data: marshal(tool)})
			}
		}
		return nil
	}, wire.MethodToolsList)
}

func judgeSchemas(name string, tool any) error {
	for _, key := range []string{"inputSchema", "outputSchema"} {
		declared := at[object](tool, key)
		if declared == nil {
			continue
		}
		if _, err := schema.Parse(declared); err != nil {
			return fmt.Errorf("the %s of %s: %w", key, name, err)
		}
		if err := judgeTypes(name+"."+key, declared); err != nil {
			return err
		}
	}
	return nil
}

// judgeTypes finds a type such as Int32, which compiles and then fits nothing.
func judgeTypes(path string, declared object) error {
	if kind, single := declared["type"].(string); single {
		if err := shape.OneOf("object", "array", "string", "number", "integer", "boolean", "null")(path+".type", kind); err != nil {
			return err
		}
	}
	properties := at[object](declared, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := judgeTypes(path+"."+name, at[object](properties, name)); err != nil {
			return err
		}
	}
	if items := at[object](declared, "items"); items != nil {
		return judgeTypes(path+".items", items)
	}
	return nil
}

func checkFilter(p *probe) error {
	listed, err := p.get(wire.MethodToolsList, object{"filter": object{"tags": []string{"conformance-nothing"}}})
	if count := len(at[[]any](listed, "tools")); err == nil && count > 0 {
		return fmt.Errorf("%d tools are listed for a tag that none has", count)
	}
	return err
}

func reaches(key string) func(*probe, Probe) error {
	return func(p *probe, echo Probe) error {
		marker := "sent under " + key
		result, err := p.get(wire.MethodToolsCall, object{"name": echo.Tool, key: echo.saying(marker)})
		if err == nil && !bytes.Contains(marshal(result), []byte(marker)) {
			return errors.New("the text did not come back from " + echo.Tool)
		}
		return err
	}
}

func checkArguments(p *probe, echo Probe) error {
	input := at[object](p.tool(echo.Tool), "inputSchema")
	if required := texts(input, "required"); len(required) > 0 {
		args := changed(maps.Clone(echo.Args), required[0], nil)
		if err := p.errorCode("a call with no "+required[0], wire.MethodToolsCall, toolCall(echo.Tool, args), wire.CodeInvalidParams); err != nil {
			return err
		}
	}
	if at[any](input, "properties", echo.textKey(), "type") == nil {
		return conformance.Skipf("the schema of %s gives %s no type", echo.Tool, echo.textKey())
	}
	mistyped := toolCall(echo.Tool, echo.saying([]any{1}))
	return p.errorCode("a call with a list as "+echo.textKey(), wire.MethodToolsCall, mistyped, wire.CodeInvalidParams)
}
