// Package bench is what the benchmarks in the folders below it share. Any failure ends the benchmark.
package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Check ends the benchmark on an error.
func Check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// Time is the wall time of some work, in milliseconds.
func Time(work func()) float64 {
	began := time.Now()
	work()
	return Since(began)
}

// Since is time.Since in milliseconds.
func Since(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }

// Median is the middle sample.
func Median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// Interleave runs several ways in turn, so that a busy moment falls on all alike, and returns each one's median in milliseconds.
func Interleave(warmUp, rounds int, ways ...func()) (medians []float64) {
	times := make([][]float64, len(ways))
	for range warmUp + rounds {
		for i, way := range ways {
			times[i] = append(times[i], Time(way))
		}
	}
	for _, taken := range times {
		medians = append(medians, Median(taken[warmUp:]))
	}
	return medians
}

// Seed is for generating inputs that nothing has been tuned to. BREWRUN_BENCH_SEED repeats an earlier one.
func Seed(b *testing.B) uint64 {
	seed := uint64(rand.Uint32())
	if given := os.Getenv("BREWRUN_BENCH_SEED"); given != "" {
		var err error
		seed, err = strconv.ParseUint(given, 10, 64)
		Check(b, err)
	}
	b.Logf("BREWRUN_BENCH_SEED=%d", seed)
	return seed
}

// Words is prose that compresses about as well as a story's.
func Words(random *rand.Rand, count int) string {
	known := strings.Fields("the a and of cold wet old dim cask lane door key lamp hedge stair brewer winds creaks opens waits under beside")
	words := make([]string, count)
	for i := range words {
		words[i] = known[random.IntN(len(known))]
	}
	return strings.Join(words, " ")
}

// Figure writes a number to about three digits.
func Figure(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}
