package twine

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

//go:embed page/*.js page/formats/*.js
var pageModules embed.FS

var (
	importLine    = engines.Pattern(`(?m)^import \{[^}]*\} from "(.+)";$`)
	exportKeyword = engines.Pattern(`(?m)^export `)
)

// pageCode joins the modules, each after those it imports, as a page cannot be
// given modules before its own scripts run. They share one scope, in which a
// name declared twice is a syntax error.
var pageCode = sync.OnceValue(func() string {
	var code strings.Builder
	seen := map[string]bool{}
	var include func(name string)
	include = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		source, err := pageModules.ReadFile(name)
		if err != nil {
			panic(err)
		}
		for _, match := range importLine().FindAllSubmatch(source, -1) {
			include(path.Join(path.Dir(name), string(match[1])))
		}
		code.Write(exportKeyword().ReplaceAll(importLine().ReplaceAll(source, nil), nil))
	}
	include("page/main.js")
	return code.String()
})

var firstNoon = time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)

// pageScript is what runs in each frame before the game.
func pageScript(config *Config, seed int64, headed bool) string {
	settings, _ := json.Marshal(map[string]any{
		"seed": strconv.FormatInt(seed, 10),
		// Chapbook seeds its dice from the date, to the second.
		"epoch":    firstNoon.Add(time.Duration(uint64(seed)%3600) * time.Second).UnixMilli(),
		"realTime": config.RealTime,
		"settle":   config.Settle.Std().Milliseconds(),
		"answers":  append([]string{}, config.Answers...),
		"headed":   headed,
	})
	return fmt.Sprintf("\"use strict\"; { const brewrunSettings = %s;\n%s}\n//# sourceURL=brewrun", settings, pageCode())
}
