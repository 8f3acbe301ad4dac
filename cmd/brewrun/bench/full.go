package bench

import "os"

// Sized picks the amount of work: the usual, or all of it when BREWRUN_BENCH_FULL is set.
func Sized[T any](usual, full T) T {
	if os.Getenv("BREWRUN_BENCH_FULL") != "" {
		return full
	}
	return usual
}
