package host

import (
	"time"

	"github.com/brewrun/brewrun/steps"
)

// Allowing returns the identity with what it may do if it has no role, in place of reading and playing.
func (i Identity) Allowing(allow steps.Allow) Identity {
	guest := *guestRole
	guest.Allow = allow
	i.guest = &guest
	return i
}

// TTL is how long the agent's turn lasts while it is idle, or zero for an owner.
func (a *Agent) TTL() time.Duration {
	if role := a.role(a.host.source.current()); role != nil {
		return role.TTL.Std()
	}
	return 0
}
