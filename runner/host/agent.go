package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

// Identity is who an agent is. Whoever sets the agent up decides it; no tool changes it.
type Identity struct {
	Name string
	// Role names a lease block.
	Role string
	// Seat is the only seat that it sees and plays. Such an agent holds the game for one step at a time.
	Seat string
	// Connected means that the transport calls Leave when the agent is gone, so it needs no handle.
	Connected bool

	guest *hcl.Lease
}

// Agent is one party to a host.
type Agent struct {
	host *Host
	Identity
	// handle is the secret of an agent that is known by nothing else.
	handle string
	// admit may refuse a call; see Loan.
	admit func(tool string) *engines.Error
	life  context.Context
	leave context.CancelFunc
	menu  atomic.Pointer[editionMenu]

	mu sync.Mutex
	// game is the one that it named last, and edition the campaign that it knows of.
	game    string
	edition int
	stakes  map[*table]*stake
}

// stake is an agent's part in one game.
type stake struct {
	// last is closed when its latest call has ended. The agent's lock guards it.
	last chan struct{}
	// The agent's lock also guards these.
	ticket *lease.Ticket
	turn   *lease.Handle
	// seen is how many actions the game had had when the agent last looked, and player acts for it.
	// The table's playing lock guards both.
	seen   int
	player *runner.Player
}

// The terms of an agent that has no role and owns nothing.
var guestRole = &hcl.Lease{
	Block: hcl.Block{Name: "default"},
	TTL:   engines.Duration(hcl.DefaultTTL), Wait: engines.Duration(hcl.DefaultWait), Max: engines.Duration(hcl.DefaultMax),
}

// Join admits an agent.
func (h *Host) Join(identity Identity) (*Agent, error) {
	if forced := h.options.Role; forced != "" && cmp.Or(identity.Role, forced) != forced {
		return nil, engines.Errorf(engines.CodeNotAllowed, "this host serves only the role %q", forced)
	}
	if identity.Role = cmp.Or(h.options.Role, identity.Role); identity.Role != "" {
		role, failure := h.source.useRole(identity.Role)
		if failure != nil {
			return nil, failure
		}
		if identity.Seat = cmp.Or(identity.Seat, role.Seat); role.Seat != "" && identity.Seat != role.Seat {
			return nil, engines.Errorf(engines.CodeNotAllowed, "the role %q plays only the seat %q", role.Name, role.Seat)
		}
	}
	identity.Name = cleanName(cmp.Or(identity.Name, identity.Seat, identity.Role, "agent"))
	return h.newAgent(identity), nil
}

func cleanName(name string) string { return reporters.OneLine(reporters.Clip(name, 60)) }

func (h *Host) newAgent(identity Identity) *Agent {
	agent := &Agent{host: h, Identity: identity, stakes: map[*table]*stake{}, edition: h.source.current().number}
	agent.life, agent.leave = context.WithCancel(context.Background())
	return agent
}

// Leave cancels the agent's calls, and gives up its turns and its places in queues.
func (a *Agent) Leave() {
	a.leave()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, held := range a.stakes {
		held.giveUp()
	}
}

func (s *stake) giveUp() {
	if s.ticket != nil {
		s.ticket.Leave()
	}
	s.ticket, s.turn = nil, nil
}

// stakeIn needs the agent's lock.
func (a *Agent) stakeIn(t *table) *stake {
	if a.stakes[t] == nil {
		a.stakes[t] = &stake{}
	}
	return a.stakes[t]
}

// role is nil for an owner.
func (a *Agent) role(now edition) *hcl.Lease {
	switch {
	case a.Role != "":
		return now.campaign.Lease(a.Role)
	case a.host.options.Shared || a.host.lent || a.Seat != "":
		return cmp.Or(a.guest, guestRole)
	}
	return nil
}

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

// may reports whether a role permits something that is not a step, such as steps.StopGame.
func may(role *hcl.Lease, what string) bool { return role == nil || slices.Contains(role.Allow, what) }

// mayPlay reports whether a role permits some call of the named step.
func (h *Host) mayPlay(role *hcl.Lease, step string) bool {
	def := h.options.Load.Steps.Find(step)
	return def != nil && (role == nil || role.Allow.Offers(def))
}

// pickGame finds the game that a call is about.
func (a *Agent) pickGame(now edition, name string) (*hcl.Game, *engines.Error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	game := now.game(cmp.Or(name, a.game))
	switch names := hcl.Names(now.games); {
	case game != nil:
	case len(names) == 0:
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no game yet").WithHint("Call games_start with the path of a story's .html file.")
	case name != "":
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no game %q", name).WithHint("%s", steps.Suggest(name, names))
	case len(names) > 1:
		return nil, engines.Errorf(engines.CodeBadArguments, "there are several games, so give `game`").WithHint("%s", steps.Suggest("", names))
	default:
		game = now.games[0]
	}
	// Strangers share an agent, so one's choice must not become another's default.
	if a.known() {
		a.game = game.Name
	}
	return game, nil
}

// known reports whether all of the agent's calls come from one party.
func (a *Agent) known() bool { return a.Connected || a.handle != "" || a.Seat != "" }

// news says once what became of an edit.
func (a *Agent) news(now edition) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	told := a.edition == now.number
	a.edition = now.number
	switch {
	case told && (a.known() || len(now.problems) == 0):
		return ""
	case len(now.problems) > 0:
		return staleNote(now)
	}
	return "The campaign was edited and reloaded. A running game keeps its old game block until it is stopped."
}

func staleNote(now edition) string {
	return fmt.Sprintf("The edited campaign has %s, so the last good one is still in use:\n%s",
		reporters.Count(len(now.problems), "problem"), now.problems[:min(3, len(now.problems))])
}
