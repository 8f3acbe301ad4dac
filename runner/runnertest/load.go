package runnertest

import (
	"path/filepath"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/steps"
)

// Game is a game block for the toy.
const Game = "game \"toy\" { engine = \"toy\" }\n"

// Options loads campaigns from files held in memory, as if they were in dir.
func (t *Toy) Options(dir string, files map[string]string) hcl.Options {
	options := hcl.Options{
		Engines: []engines.Engine{t}, Steps: steps.Standard(), Dir: dir, Executable: "brewrun", Overlay: map[string][]byte{},
		LookupEnv: func(string) (string, bool) { return "", false }, Conceal: func(string) {},
	}
	for name, text := range files {
		options.Overlay[filepath.Join(dir, name)] = []byte(text)
	}
	return options
}
