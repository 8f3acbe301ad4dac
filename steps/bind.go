package steps

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// Binding runs a game's bind block and returns its result as a plain value.
type Binding func(ctx context.Context, args map[string]any) (any, error)

// For these steps a binding replaces only the engine's part, so that label
// matching, the arrival check and the frame checks still apply.
var adaptedArgs = map[string]reflect.Type{
	"observe": reflect.TypeFor[None](),
	"choose":  reflect.TypeFor[boundChoice](),
	"navTo":   reflect.TypeFor[engines.Destination](),
	"orbit":   reflect.TypeFor[engines.Shot](),
	"capture": reflect.TypeFor[None](),
	"dump":    reflect.TypeFor[boundDump](),
}

type boundChoice struct {
	engines.Choice
	Args map[string]any `json:"args"`
}

type boundDump struct {
	Target    string `json:"target,omitempty"`
	Component string `json:"component,omitempty"`
}

// Bindable reports whether a bind block may stand in for the step.
func (d *Def) Bindable() bool { return d.Needs != nil && !d.Drives && d.Name != "call" }

// BindingNeedsResult reports whether the step is judged by its binding's result.
func (d *Def) BindingNeedsResult() bool { return adaptedArgs[d.Name] != nil && d.Name != "choose" }

// BindingArgs is a binding's `args`: every name that it can read, null where not given.
func (d *Def) BindingArgs(given map[string]any) map[string]any {
	if adapted := adaptedArgs[d.Name]; adapted != nil {
		return withNulls(adapted, given)
	}
	return withNulls(d.Args, given)
}

func withNulls(argsType reflect.Type, given map[string]any) map[string]any {
	args := map[string]any{}
	for _, field := range Fields(argsType) {
		args[field.Name] = nil
	}
	maps.Copy(args, given)
	return args
}

// boundGame gives bindings the shape of an engine. Their results are those of the playtest profile.
type boundGame map[string]Binding

func (b boundGame) run(ctx context.Context, step string, args any) (any, error) {
	plain, err := engines.Plain(args)
	if err != nil {
		return nil, err
	}
	return b[step](ctx, withNulls(adaptedArgs[step], plain.(map[string]any)))
}

func boundResult[R any](ctx context.Context, b boundGame, step string, args any) (result R, err error) {
	plain, err := b.run(ctx, step, args)
	if err != nil {
		return result, err
	}
	data, err := json.Marshal(plain)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err != nil {
		return result, engines.Errorf(engines.CodeBadArguments, "the result of bind %q is %s, not %s",
			step, condition.Show(plain), kindOf(reflect.TypeFor[R]()))
	}
	return result, nil
}

func (b boundGame) Observe(ctx context.Context) (engines.View, error) {
	view, err := boundResult[engines.View](ctx, b, "observe", None{})
	for i := range view.Choices {
		if view.Choices[i].Number == 0 {
			view.Choices[i].Number = i + 1
		}
	}
	return view, err
}

func (b boundGame) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	_, err := b.run(ctx, "choose", boundChoice{choice, args})
	return err
}

func (b boundGame) NavTo(ctx context.Context, to engines.Destination) (engines.Arrival, error) {
	return boundResult[engines.Arrival](ctx, b, "navTo", to)
}

func (b boundGame) Orbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	return b.image(ctx, "orbit", shot)
}

func (b boundGame) Capture(ctx context.Context) ([]byte, error) {
	return b.image(ctx, "capture", None{})
}

func (b boundGame) Dump(ctx context.Context, target, component string) (any, error) {
	return b.run(ctx, "dump", boundDump{target, component})
}

func (b boundGame) State(ctx context.Context, _ []string) (map[string]any, error) {
	result, err := b.Dump(ctx, "", "")
	state, ok := result.(map[string]any)
	if err == nil && !ok {
		err = engines.Errorf(engines.CodeBadArguments, `the result of bind "dump" is %s, not an object`, condition.Show(result))
	}
	return state, err
}

// writtenSince allows for a file system's clock, which lags a little, and may count whole seconds.
func writtenSince(file fs.FileInfo, moment time.Time) bool {
	lag := 20 * time.Millisecond
	if file.ModTime().Nanosecond() == 0 {
		lag = 2 * time.Second
	}
	return !file.ModTime().Before(moment.Add(-lag))
}

func (b boundGame) image(ctx context.Context, step string, args any) ([]byte, error) {
	began := time.Now()
	result, err := boundResult[struct {
		PNG  string `json:"png"`
		Path string `json:"path"`
	}](ctx, b, step, args)
	switch {
	case err != nil:
		return nil, err
	case result.Path == "" && result.PNG == "":
		return nil, engines.Errorf(engines.CodeBadArguments, "the result of bind %q has neither png nor path", step)
	case result.Path == "":
		data, err := base64.StdEncoding.DecodeString(result.PNG)
		if err != nil {
			return nil, engines.Errorf(engines.CodeProtocol, "the png from bind %q is not base64: %w", step, err)
		}
		return data, nil
	}
	info, err := os.Stat(result.Path)
	switch {
	case err != nil:
		return nil, engines.Errorf(engines.CodeProtocol, "the game's screenshot cannot be read: %w", err)
	case !info.Mode().IsRegular() || info.Size() > maxImageBytes:
		return nil, engines.Errorf(engines.CodeLimit, "%s is not an image file of at most %d MiB", result.Path, maxImageBytes>>20)
	case !writtenSince(info, began):
		return nil, engines.Errorf(engines.CodeStaleFrame, "the screenshot %s is older than this step", result.Path)
	}
	return os.ReadFile(result.Path)
}
