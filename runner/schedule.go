package runner

import (
	"github.com/brewrun/brewrun/hcl"
)

// lane is the scenarios that share a cap on how many may run at once.
type lane struct {
	waiting []int
	running int
	// limit is zero for no cap.
	limit int
}

// copiesKey is the same for setups that compete for the same copies of a game.
func copiesKey(setup *hcl.Setup) any {
	if identity := setup.Identity(); identity != "" {
		return identity
	}
	return setup.Game
}

func laneOf(scenario *hcl.Scenario, setup *hcl.Setup) (key any, limit int) {
	switch {
	case setup.Attached() && scenario.FirstWindow != nil && setup.Game.Reset == nil:
		// These take turns by the lease. With a reset, one would undo another's play.
		return setup.Game, setup.Game.Instances
	case setup.Identity() != "":
		return copiesKey(setup), 1
	}
	return copiesKey(setup), setup.Game.Instances
}

// schedule plays scenarios in order, passing over those whose game has no copy free.
func schedule(planned []Planned, workers int, play func(Planned)) {
	lanes, joined := map[any]*lane{}, map[*hcl.Setup]*hcl.Setup{}
	for i, one := range planned {
		setup := one.Declared.Setup
		if joined[setup] == nil {
			joined[setup], _ = withResident(setup)
		}
		key, limit := laneOf(one.Declared, joined[setup])
		if lanes[key] == nil {
			lanes[key] = &lane{limit: limit}
		}
		lanes[key].waiting = append(lanes[key].waiting, i)
	}
	finished := make(chan *lane)
	for running := 0; ; {
		next := earliestReady(lanes)
		if next == nil && running == 0 {
			return
		}
		if next == nil || running == workers {
			(<-finished).running--
			running--
			continue
		}
		one := planned[next.waiting[0]]
		next.waiting = next.waiting[1:]
		next.running++
		running++
		go func() {
			play(one)
			finished <- next
		}()
	}
}

func earliestReady(lanes map[any]*lane) (earliest *lane) {
	for _, candidate := range lanes {
		ready := len(candidate.waiting) > 0 && (candidate.limit == 0 || candidate.running < candidate.limit)
		if ready && (earliest == nil || candidate.waiting[0] < earliest.waiting[0]) {
			earliest = candidate
		}
	}
	return earliest
}
