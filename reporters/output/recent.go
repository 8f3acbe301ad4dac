package output

const mostRecent = 10_000

// recent is a map that forgets everything when it is full, for what only saves work or room.
type recent[K comparable, V any] map[K]V

func (r *recent[K, V]) put(key K, value V) {
	if *r == nil || len(*r) == mostRecent {
		*r = recent[K, V]{}
	}
	(*r)[key] = value
}
