package gabs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
)

// Imported is a converted configuration.
type Imported struct {
	Games []string
	// Blocks is the games as campaign text.
	Blocks string
	// Notes name what was left out or needs a look.
	Notes []string
}

type converter struct {
	hcl.Writer
	Imported
}

var stores = map[string]string{
	"": "", "DirectPath": "", "CustomCommand": "",
	"SteamManaged": engines.StoreSteam, "SteamAppId": engines.StoreSteamURL, "EpicAppId": engines.StoreEpic,
}

// Import converts the file at path.
func Import(path string) (Imported, error) {
	parsed, err := read(path)
	if err != nil {
		return Imported{}, err
	}
	var c converter
	c.leftOut("", parsed.Others)
	for _, id := range sortedKeys(parsed.Games) {
		g := parsed.Games[id]
		if _, known := stores[g.LaunchMode]; !known {
			return Imported{}, engines.Errorf(engines.CodeBadArguments, "%s: the game %q has the unknown launchMode %q", path, id, g.LaunchMode).
				WithHint("%s", engines.DidYouMean(g.LaunchMode, sortedKeys(stores)))
		}
		if g.Target == "" {
			c.note("%s was left out, because it has no target.", id)
			continue
		}
		c.Games = append(c.Games, id)
		c.Block("game", id, func() { c.game(id, g, parsed.Timeouts.Startup.GABPConnectSeconds) })
	}
	if c.Games == nil {
		return Imported{}, fmt.Errorf("%s holds no game with a target", path)
	}
	c.Blocks = c.String()
	return c.Imported, nil
}

func (c *converter) game(id string, g game, connectSeconds int) {
	c.leftOut(id+": ", g.Others)
	c.Text("engine", "gabp")
	if g.Name == id {
		g.Name = ""
	}
	c.Text("description", strings.Trim(g.Name+": "+g.Description, ": "))
	c.Text("default_profile", g.DefaultProfile)
	c.seconds("start_timeout", connectSeconds)
	// This is where GABS puts a call's input, so every bridge that it drove reads it.
	c.Text("tool_input", "parameters")
	c.Block("launch", "", func() { c.launch(id, g) })
	for _, name := range sortedKeys(g.Profiles) {
		c.Block("profile", name, func() { c.profile(id, name, g) })
	}
	// GABS applies inputs in the order of their names, and brewrun in the order written.
	for _, name := range sortedKeys(g.LaunchInputs) {
		c.Block("input", name, func() { c.input(id, name, g.LaunchInputs[name]) })
	}
}

var absolute = engines.Pattern(`^([A-Za-z]:)?[/\\]`)

func (c *converter) launch(id string, g game) {
	store := stores[g.LaunchMode]
	if store == "" {
		if g.LaunchMode == "CustomCommand" && strings.Contains(g.Target, " ") {
			c.note("%s: the whole target is taken as the program. If it holds arguments, make each an item of command.", id)
		}
		if g.StopProcessName != "" {
			c.note("%s: stopProcessName was left out, because brewrun ends every process that the command starts.", id)
		}
		c.command(id, g.Target, g.surroundings)
	} else {
		c.Text("store", store)
		c.Text("app_id", g.Target)
		c.Text("process_name", g.StopProcessName)
		if store != engines.StoreSteam {
			c.note("%s: a store's URL cannot be relied on to give the game a port and token. Set the game's address and token_file.", id)
			if len(g.Args) > 0 || g.WorkingDir != "" {
				c.note("%s: args and workingDir were left out, because a store's URL never delivers them.", id)
			}
			g.Args, g.WorkingDir = nil, ""
		}
		c.surroundings(id, g.surroundings)
	}
	c.seconds("grace", longestVerification(g))
	for _, name := range sortedKeys(g.Lifecycle) {
		if h := g.Lifecycle[name]; h != nil && (!h.readsProfile() || g.DefaultProfile == "") {
			c.hook(id, "", name, *h)
		}
	}
}

// longestVerification is how long GABS would wait for the game to go after its stop hook.
func longestVerification(g game) (seconds int) {
	stops := []*hook{g.Lifecycle[engines.HookStop]}
	for _, p := range g.Profiles {
		stops = append(stops, p.Lifecycle[engines.HookStop])
	}
	for _, stop := range stops {
		if stop != nil {
			seconds = max(seconds, stop.VerifyTimeoutSeconds)
		}
	}
	return seconds
}

// command takes a relative program from the working directory, as GABS does.
func (c *converter) command(id, program string, around surroundings) {
	if strings.ContainsAny(program, `/\`) && !absolute().MatchString(program) {
		if around.WorkingDir != "" {
			program = strings.TrimRight(around.WorkingDir, `/\`) + "/" + strings.TrimPrefix(program, "./")
		}
		c.noteRelative(id, program)
	}
	c.List("command", append([]string{program}, around.Args...))
	around.Args = nil
	c.surroundings(id, around)
}

func (c *converter) surroundings(id string, around surroundings) {
	c.noteRelative(id, around.WorkingDir)
	c.List("args", around.Args)
	c.Text("dir", around.WorkingDir)
	c.List("unset_env", around.UnsetEnv)
	c.Map("env", around.Env)
}

func (c *converter) profile(id, name string, g game) {
	p := g.Profiles[name]
	c.leftOut(id+": profile "+name+": ", p.Others)
	c.Text("description", p.Description)
	c.surroundings(id, p.surroundings)
	hooks := map[string]hook{}
	for hookName, h := range g.Lifecycle {
		if h != nil && h.readsProfile() {
			hooks[hookName] = *h
		}
	}
	for hookName, h := range p.Lifecycle {
		if h != nil {
			hooks[hookName] = *h
		}
	}
	for _, hookName := range sortedKeys(hooks) {
		c.hook(id, name, hookName, hooks[hookName])
	}
}

func (h hook) readsProfile() bool { return strings.Contains(fmt.Sprint(h.surroundings), "${profile}") }

func (c *converter) hook(id, profile, name string, h hook) {
	if name != engines.HookStatus && name != engines.HookStop && name != engines.HookKill {
		c.leftOut(id+": lifecycle: ", others{name: nil})
		return
	}
	c.leftOut(id+": "+name+" hook: ", h.Others)
	fill := strings.NewReplacer("${gameId}", id, "${profile}", profile)
	c.Literal = func(text string) string { return hcl.Quote(fill.Replace(text)) }
	defer func() { c.Literal = nil }()
	c.Block(name, "", func() {
		c.command(id, h.Command, h.surroundings)
		c.seconds("timeout", h.TimeoutSeconds)
		c.codes("running_codes", h.RunningExitCodes)
		c.codes("stopped_codes", h.StoppedExitCodes)
	})
}

func (c *converter) input(id, name string, in input) {
	c.leftOut(id+": input "+name+": ", in.Others)
	if inputType, known := map[string]string{"boolean": "bool", "string": "string", "integer": "integer"}[in.Type]; known {
		c.Expression("type", inputType)
	} else {
		c.Expression("type", hcl.Quote(in.Type)) // for the check to refuse
	}
	c.Text("description", in.Description)
	c.List("enum", in.Enum)
	c.number("min", in.Minimum)
	c.number("max", in.Maximum)
	c.number("max_length", in.MaxLength)
	c.Text("pattern", in.Pattern)
	c.List("profiles", in.Profiles)
	c.Literal = withValue
	c.List("args", in.Args)
	c.Map("env", in.Env)
	c.Literal = nil
}

// withValue turns ${value} into the input's own value.
func withValue(text string) string {
	if text == "${value}" {
		return "self.value"
	}
	parts := strings.Split(text, "${value}")
	for i, part := range parts {
		quoted := hcl.Quote(part)
		parts[i] = quoted[1 : len(quoted)-1]
		// A last sign would escape the reference that follows.
		if trimmed := strings.TrimRight(parts[i], "$%"); i < len(parts)-1 {
			parts[i] = trimmed + strings.NewReplacer("$", `\u0024`, "%", `\u0025`).Replace(parts[i][len(trimmed):])
		}
	}
	return `"` + strings.Join(parts, "${self.value}") + `"`
}

func (c *converter) seconds(name string, seconds int) {
	if seconds != 0 {
		c.Text(name, fmt.Sprintf("%ds", seconds))
	}
}

func (c *converter) number(name string, value *int64) {
	if value != nil {
		c.Expression(name, fmt.Sprint(*value))
	}
}

func (c *converter) codes(name string, codes []int) {
	if len(codes) > 0 {
		c.Expression(name, strings.ReplaceAll(fmt.Sprint(codes), " ", ", "))
	}
}

func (c *converter) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

func (c *converter) noteRelative(id, path string) {
	if path != "" && !absolute().MatchString(path) {
		c.note("%s: %s is now relative to the campaign file.", id, path)
	}
}

func (c *converter) leftOut(place string, keys others) {
	if len(keys) > 0 {
		c.note("%s%s: left out, because brewrun has no such setting.", place, strings.Join(sortedKeys(keys), ", "))
	}
}

func sortedKeys[V any](values map[string]V) []string { return slices.Sorted(maps.Keys(values)) }
