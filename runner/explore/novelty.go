package explore

import "math"

// rank says how new a move promises to be. Lower is tried sooner.
type rank int

const (
	newPlace   rank = iota // a link to a place that has not been seen
	newGround              // a move never offered at its place, which does not say where it leads
	newLink                // the same, to a place that is known
	newValue               // a variable has a value that it never had
	newPairing             // a value, text or visit count that is new at this place
	newState               // only the combination is new
	newOrder               // only the order of the last few moves is new
	stale
)

const (
	// A variable with more values than this is a counter or a clock, and only its size is of interest.
	mostValues = 12
	mostVisits = 5
)

type variable struct {
	values      map[uint64]bool
	least, most float64
	// counts means that it has had more than mostValues values.
	counts bool
	// changes is how many changes of place also changed it.
	changes int
}

// novelty remembers what has been seen, one feature at a time, so that its size follows
// the number of variables rather than the number of their combinations.
type novelty struct {
	seen      map[uint64]bool
	variables map[uint64]*variable
	texts     map[string]int
	journeys  int
}

func (v *novelty) first(feature uint64) bool {
	known := v.seen[feature]
	v.seen[feature] = true
	return !known
}

// rate takes in a node. record says that one of its counters has gone further than ever.
func (v *novelty) rate(n *node) (best rank, record bool) {
	best = stale
	place := hash(0, n.place)
	for _, one := range n.facts {
		value, further := v.abstract(one)
		feature := mix(one.name, value)
		if v.first(feature) {
			best = min(best, newValue)
		}
		if v.first(mix(place, feature)) {
			best = min(best, newPairing)
		}
		record = record || further
	}
	if v.first(mix(place, uint64(n.visits(mostVisits)))) {
		best = min(best, newPairing)
	}
	if v.texts[n.place] < mostValues && v.first(mix(place, n.text)) {
		v.texts[n.place]++
		best = min(best, newPairing)
	}
	return best, record
}

// abstract is a fact's value as far as it matters.
func (v *novelty) abstract(one fact) (value uint64, further bool) {
	known := v.variables[one.name]
	if known == nil {
		known = &variable{values: map[uint64]bool{}, least: one.number, most: one.number}
		v.variables[one.name] = known
	}
	further = one.number < known.least || one.number > known.most
	if !math.IsNaN(one.number) {
		known.least, known.most = min(known.least, one.number), max(known.most, one.number)
	}
	if len(known.values) < mostValues {
		known.values[one.value] = true
	}
	if known.values[one.value] {
		return one.value, further && len(known.values) > 2
	}
	known.counts = true
	if math.IsNaN(one.number) {
		return 0, false
	}
	_, size := math.Frexp(one.number)
	return math.Float64bits(math.Copysign(float64(max(size, 0))+0.5, one.number)), further
}

// travel notes which variables a change of place changed.
func (v *novelty) travel(from, to []fact) {
	v.journeys++
	before := make(map[uint64]uint64, len(from))
	for _, one := range from {
		before[one.slot] = one.value
	}
	for _, one := range to {
		if known := v.variables[one.name]; known != nil && before[one.slot] != one.value {
			known.changes++
		}
	}
}

// counters lists the variables that have too many values to try. clocks says that all of them run whatever the player does.
func (v *novelty) counters() (names map[uint64]bool, clocks bool) {
	names, clocks = map[uint64]bool{}, true
	for name, known := range v.variables {
		if known.counts {
			names[name] = true
			clocks = clocks && v.journeys > 0 && known.changes*10 >= v.journeys*9
		}
	}
	return names, clocks && len(names) > 0
}
