package steps

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"reflect"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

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
