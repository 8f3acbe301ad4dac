package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/crew"
	"github.com/brewrun/brewrun/steps"
)

// CheckAmong implements hcl.LeaseNamer.
func (a Args) CheckAmong(campaign *hcl.Campaign, window *hcl.Lease) error {
	_, inCrew := crew.FindRole(a.Role)
	switch declared := campaign.Lease(a.Role); {
	case a.Role != "" && declared == nil && !inCrew:
		return engines.Invalid("role", "There is no role %q. A role is a lease block, or one of the crew. %s",
			a.Role, steps.Suggest(a.Role, append(hcl.Names(campaign.Leases), crew.RoleNames()...)))
	case window != nil && declared != nil && window.Name != a.Role:
		return engines.Invalid("role", "An agent in the window %q cannot take the role %q. Move it out of the window: it takes its own turn.", window.Name, a.Role)
	}
	return nil
}

// chooseRole returns the agent's terms. Whatever else they forbid, it can report what it saw.
func (a Args) chooseRole(driver *runner.Player) (*hcl.Lease, error) {
	campaign := driver.Game.Setup.Game.Campaign
	_, window := driver.Turn()
	// A role that comes from a result is known only now.
	if err := a.CheckAmong(campaign, window); err != nil {
		return nil, engines.AsError(err, engines.CodeBadArguments)
	}
	role := hcl.Lease{Block: hcl.Block{Name: cmp.Or(a.Role, "default")}, TTL: engines.Duration(hcl.DefaultTTL), Wait: engines.Duration(hcl.DefaultWait)}
	member, inCrew := crew.FindRole(a.Role)
	switch declared := campaign.Lease(a.Role); {
	case declared != nil:
		role = *declared
	case window == nil:
		role.Allow = member.Allow
	default:
		if role = *window; inCrew {
			role.Allow = narrowed(window.Allow, member.Allow, driver.Game.Stage.Steps)
		}
	}
	if role.Allow != nil && !slices.Contains(role.Allow, runner.FindingStep.Name) {
		role.Allow = append(slices.Clip(role.Allow), runner.FindingStep.Name)
	}
	return &role, nil
}

// narrowed is what both a window and a role of the crew allow.
func narrowed(window, member steps.Allow, registry steps.Registry) steps.Allow {
	if window == nil {
		return member
	}
	return slices.DeleteFunc(slices.Clone(window), func(entry string) bool {
		name, _, _ := strings.Cut(entry, ":")
		def := registry.Find(name)
		return def == nil || !member.Offers(def)
	})
}
