package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// The names by which `allow` permits an agent to stop a game, and to run scenarios.
const (
	StopGame    = "games_stop"
	RunCampaign = "campaign_run"
)

// Allow is what a lease permits: step names, and patterns such as "call:play.*".
// Nil permits the read and play steps.
type Allow []string

// Permits reports whether the call may run.
func (a Allow) Permits(call Call) bool {
	if a == nil {
		return call.Def.Class != Lifecycle
	}
	args, hasSubject := call.Args.(interface{ Subject() string })
	return slices.ContainsFunc(a, func(entry string) bool {
		step, pattern, narrowed := strings.Cut(entry, ":")
		return step == call.Def.Name && (!narrowed || hasSubject && wildcard(pattern).MatchString(args.Subject()))
	})
}

// Offers reports whether some call of the step may run.
func (a Allow) Offers(def *Def) bool {
	if a == nil {
		return def.Class != Lifecycle
	}
	return slices.ContainsFunc(a, func(entry string) bool {
		step, _, _ := strings.Cut(entry, ":")
		return step == def.Name
	})
}

// Describe is a sentence saying what is permitted.
func (a Allow) Describe() string {
	if a == nil {
		return "With no allow list, it allows only the read and play steps."
	}
	return "It allows only [" + strings.Join(a, ", ") + "]."
}

// Check finds entries that could never match.
func (a Allow) Check(registry Registry) error {
	for _, entry := range a {
		name, _, narrowed := strings.Cut(entry, ":")
		def := registry.Find(name)
		if def == nil && entry != StopGame && entry != RunCampaign {
			return engines.Invalid("allow", "There is no step %q. %s", name, Suggest(name, registry.Names()))
		}
		if narrowed {
			if _, ok := def.NewCall().Args.(interface{ Subject() string }); !ok {
				return engines.Invalid("allow", "The step %q takes no pattern after a colon.", name)
			}
		}
	}
	return nil
}

// Unlike a file glob's, this star also matches the slashes in tool names.
func wildcard(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + "$")
}
