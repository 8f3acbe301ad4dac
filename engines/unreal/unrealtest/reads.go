package unrealtest

import "strings"

func picked(properties object, names any) object {
	values := object{}
	wanted, _ := names.([]any)
	for _, name := range wanted {
		if value, has := properties[name.(string)]; has {
			values[name.(string)] = value
		}
	}
	return values
}

func (g *Game) report(params object) any {
	reply := object{"worldName": g.levelName, "isPIE": g.play != nil}
	actors := []object{}
	for _, a := range g.play {
		reply["pawn"] = g.path(g.play[0])
		if !g.matches(a, text(params, "actorName")) {
			continue
		}
		components := []object{}
		if a.inventory != nil {
			components = append(components, object{"name": "Inventory", "class": "Inventory_C", "properties": picked(a.inventory, params["propertyNames"])})
		}
		actors = append(actors, object{
			"name": a.name(), "label": a.label, "path": g.path(a), "class": "BP_" + a.label + "_C", "classPath": "/Game/BP_" + a.label + ".BP_" + a.label + "_C",
			"transform": object{"location": vector(a.at)}, "properties": picked(a.properties, params["propertyNames"]), "components": components,
		})
	}
	reply["actors"] = actors
	return reply
}

func (g *Game) class(params object) any {
	class := text(params, "className")
	own := g.level[0].inventory
	for _, a := range g.level {
		if strings.Contains(class, "BP_"+a.label) {
			own = a.properties
		}
	}
	properties := []object{{"name": "bHidden", "declaredIn": "Actor"}}
	for name := range own {
		properties = append(properties, object{"name": name, "declaredIn": class})
	}
	return object{"properties": properties}
}

// summary, like the plugin, falls back on the level that is being edited.
func (g *Game) summary(params object) any {
	a := g.find(text(params, "actorName"), g.play, g.level)
	if a == nil {
		return failure{"ACTOR_NOT_FOUND", "Actor not found"}
	}
	return object{"name": a.name(), "label": a.label, "path": g.path(a), "class": "BP_" + a.label + "_C", "location": a.at, "origin": a.at, "extent": [3]float64{50, 50, 50}}
}

// property, like the plugin, takes a bare name for the edited level's actor even during play.
func (g *Game) property(params object) any {
	name := text(params, "propertyName")
	path, inPath := strings.CutSuffix(text(params, "objectPath"), ".Inventory")
	name, inName := strings.CutPrefix(name, "Inventory.")
	a := g.find(path, g.level, g.play)
	switch {
	case path == "GameInstance" && g.play != nil && !g.options.Direct:
		return access(object{"Score": 7}, name, params)
	case a == nil:
		return failure{"OBJECT_NOT_FOUND", "Object not found"}
	case inPath || inName:
		return access(a.inventory, name, params)
	}
	return access(a.properties, name, params)
}

func (g *Game) componentProperty(params object) any {
	a := g.find(text(params, "actorName"), g.play, g.level)
	if a == nil || params["componentName"] != "Inventory" {
		return failure{"COMPONENT_NOT_FOUND", "Component not found"}
	}
	return access(a.inventory, text(params, "propertyName"), params)
}

func access(properties object, name string, params object) any {
	if _, has := properties[name]; !has {
		return failure{"PROPERTY_NOT_FOUND", "Property not found: " + name}
	}
	if value, set := params["value"]; set {
		properties[name] = value
	}
	return object{"value": properties[name]}
}
