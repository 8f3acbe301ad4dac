package unreal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// State implements engines.StateReader.
func (s *Session) State(ctx context.Context, keys []string) (map[string]any, error) {
	if err := s.slowPolling(ctx); err != nil {
		return nil, err
	}
	return s.config.Watches.State(ctx, keys, 1, s.read, func(name string, cause error) {
		if keys != nil || s.playing {
			s.journal.Absent(name, cause)
		}
	})
}

// Dump implements engines.Dumper. A watch on the same object says which properties matter.
func (s *Session) Dump(ctx context.Context, target, component string) (any, error) {
	if target == "" {
		return nil, engines.Errorf(engines.CodeBadArguments, "in Unreal a component is found through its actor").WithHint("Add a target.")
	}
	wanted := Watch{Target: target, Component: component}
	for _, watch := range s.config.Watches {
		if strings.EqualFold(watch.Target, target) && strings.EqualFold(watch.Component, component) {
			wanted.Properties = append(wanted.Properties, watch.Properties...)
		}
	}
	return s.read(ctx, wanted)
}

// Set implements engines.Setter.
func (s *Session) Set(ctx context.Context, path string, value any) error {
	watch, property, err := s.config.Watches.Field(path)
	if err != nil {
		return err
	}
	owner, err := s.owner(ctx, watch.Target)
	if err != nil {
		return err
	}
	switch {
	case watch.Component != "" && s.client.Gateway:
		property = watch.Component + "." + property
	case watch.Component != "":
		owner.Path += "." + watch.Component
	}
	_, err = s.act(ctx, "inspect.set_property", endpoint.Args{"objectPath": owner.Path, "propertyName": property, "value": value})
	return err
}

func (s *Session) owner(ctx context.Context, target string) (object, error) {
	if target == gameInstance && s.client.Gateway {
		return object{Name: target, Path: target}, s.mustBePlaying(ctx)
	}
	return s.actor(ctx, target, endpoint.Args{})
}

// read returns an object's properties, beside a few facts about it.
func (s *Session) read(ctx context.Context, watch Watch) (any, error) {
	read := s.readEach
	if s.client.Gateway && watch.Target != gameInstance {
		read = s.readReport
	}
	found, err := read(ctx, watch)
	if err != nil {
		return nil, err
	}
	fields := map[string]any{"name": found.Name}
	if found.Label != "" {
		fields["label"], fields["class"], fields["position"], fields["tags"] = found.Label, found.Class, found.position(), append([]string{}, found.Tags...)
	}
	maps.Copy(fields, found.Properties)
	return engines.Plain(fields)
}

// readEach takes a call for each property, where there is no report that holds them.
func (s *Session) readEach(ctx context.Context, watch Watch) (object, error) {
	found, err := s.owner(ctx, watch.Target)
	if err != nil {
		return found, err
	}
	action, args := "inspect.get_property", endpoint.Args{"objectPath": found.Path}
	if watch.Component != "" {
		action, args = "control_actor.get_component_property", endpoint.Args{"actorName": found.Path, "componentName": watch.Component}
		found = object{Name: watch.Component}
	}
	if found.Label == "" && len(watch.Properties) == 0 {
		return found, engines.Errorf(engines.CodeUnsupported, "this build of the plugin cannot list the properties of %s", found.Name).WithHint("Name them in a watch block's properties.")
	}
	found.Properties = map[string]any{}
	for _, name := range watch.Properties {
		args["propertyName"] = name
		reply, err := s.client.Read(ctx, action, args)
		if err != nil {
			return found, err
		}
		// Left out, a value that the plugin could not read fails the condition that needs it.
		if value, given := reply.Data["value"]; given && value != "<unsupported property type>" {
			found.Properties[name] = value
		}
	}
	return found, nil
}

// readReport takes one call, once the object's class is known.
func (s *Session) readReport(ctx context.Context, watch Watch) (object, error) {
	if len(watch.Properties) > 0 {
		return s.reportObject(ctx, watch)
	}
	key := watchKey{watch.Target, watch.Component}
	watch.Properties = s.declared[s.classOf[key]]
	found, err := s.reportObject(ctx, watch)
	class := cmp.Or(found.ClassPath, found.Class)
	if err != nil || class == s.classOf[key] {
		return found, err
	}
	if watch.Properties, err = s.ownProperties(ctx, class); err != nil {
		return found, err
	}
	s.classOf[key] = class
	return s.reportObject(ctx, watch)
}

func (s *Session) reportObject(ctx context.Context, watch Watch) (object, error) {
	args := endpoint.Args{}
	if len(watch.Properties) > 0 {
		args["propertyNames"] = watch.Properties
	}
	if watch.Component != "" {
		args["componentNames"] = []string{watch.Component}
	}
	actor, err := s.actor(ctx, watch.Target, args)
	if err != nil || watch.Component == "" {
		return actor, err
	}
	for _, component := range actor.Components {
		if strings.EqualFold(component.Name, watch.Component) {
			return component, nil
		}
	}
	return actor, engines.Errorf(engines.CodeNoSuchTarget, "%s has no component named %q", watch.Target, watch.Component)
}

// stockClasses declare hundreds of properties that say nothing about a game's own state.
var stockClasses = strings.Fields(`Object Actor Pawn Character StaticMeshActor Info Controller PlayerController
	ActorComponent SceneComponent PrimitiveComponent MeshComponent`)

func (s *Session) ownProperties(ctx context.Context, class string) ([]string, error) {
	if names, known := s.declared[class]; known || !s.offers(actionClass, "") {
		return names, nil
	}
	described, err := endpoint.Decode[struct {
		Properties []struct{ Name, DeclaredIn string }
	}](s.client.Read(ctx, actionClass, endpoint.Args{"className": class}))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, property := range described.Properties {
		if !slices.Contains(stockClasses, strings.TrimPrefix(property.DeclaredIn, "/Script/Engine.")) && property.Name != "UberGraphFrame" {
			names = append(names, property.Name)
		}
	}
	s.declared[class] = names
	return names, nil
}
