package steps

import (
	"context"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

type logsArgs struct {
	Level string `json:"level,omitempty" enum:"debug,info,warning,error" doc:"The least severe level to return."`
	Since int    `json:"since,omitempty" min:"0" doc:"Only entries after this one: the cursor of an earlier call."`
}

type logged struct {
	Entries []engines.LogEntry `json:"entries" doc:"Each has seq, level and message."`
	Cursor  int                `json:"cursor" doc:"Pass this as since to get only what is new."`
}

var levels = []string{engines.LevelDebug, engines.LevelInfo, engines.LevelWarning, engines.LevelError}

var _ = standard(Spec{
	Name:  "logs",
	Doc:   "Return the game's recent log.",
	Class: Read,
	Needs: Has[engines.LogReader],
}, func(ctx context.Context, env *Env, args logsArgs) (logged, error) {
	entries, err := env.logs(ctx, args.Since)
	result := logged{Cursor: args.Since}
	if len(entries) > 0 {
		result.Cursor = entries[len(entries)-1].Seq
	}
	result.Entries = slices.DeleteFunc(entries, func(entry engines.LogEntry) bool {
		return slices.Index(levels, entry.Level) < slices.Index(levels, args.Level)
	})
	return result, err
})

func (e *Env) logs(ctx context.Context, since int) ([]engines.LogEntry, error) {
	reader, ok := Ability[engines.LogReader](e.Game, "logs")
	if !ok {
		return nil, e.unsupported("read its log")
	}
	entries, err := reader.Logs(ctx, since)
	return append([]engines.LogEntry{}, entries...), err
}
