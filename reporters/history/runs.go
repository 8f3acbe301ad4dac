package history

import (
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

// recent is how many of a scenario's results say what is usual for it.
const recent = 10

// Runs holds records, oldest first, in a few bytes for each result. The zero value is empty.
type Runs struct {
	// heads are the records without their scenarios.
	heads []Record
	// ids lists the scenarios in the order that they were first seen.
	ids     []string
	samples map[string][]sample
	// results are the different results, durations aside, and numbers finds them.
	results []Result
	numbers map[Result]int32
}

type sample struct {
	run, result int32
	durationMS  float32
}

// Len is the number of runs.
func (r *Runs) Len() int { return len(r.heads) }

// Take adds the latest run.
func (r *Runs) Take(record Record) {
	if r.samples == nil {
		r.samples, r.numbers = map[string][]sample{}, map[Result]int32{}
	}
	for _, result := range record.Scenarios {
		one := sample{run: int32(len(r.heads)), durationMS: float32(result.DurationMS)}
		result.DurationMS = 0
		if _, known := r.numbers[result]; !known {
			r.numbers[result], r.results = int32(len(r.results)), append(r.results, result)
		}
		if r.samples[result.ID] == nil {
			r.ids = append(r.ids, result.ID)
		}
		one.result = r.numbers[result]
		r.samples[result.ID] = append(r.samples[result.ID], one)
	}
	record.Scenarios = nil
	r.heads = append(r.heads, record)
}

// during returns a scenario's result in each of the given runs, with an empty one where it had none.
func (r *Runs) during(runs []int, id string) []Result {
	results := make([]Result, len(runs))
	for _, one := range r.samples[id] {
		if at, wanted := slices.BinarySearch(runs, int(one.run)); wanted {
			results[at] = r.results[one.result]
			results[at].DurationMS = float64(one.durationMS)
		}
	}
	return results
}

func (r *Runs) all() (runs []int) {
	for run := range r.heads {
		runs = append(runs, run)
	}
	return runs
}

func (r Result) unplayed() bool { return r.Status == "" || r.Status == reporters.Skipped }

// Durations gives each scenario's usual time in milliseconds: the median of its recent runs.
func (r *Runs) Durations() map[string]float64 {
	usual, runs := map[string]float64{}, r.all()
	for _, id := range r.ids {
		results := slices.DeleteFunc(r.during(runs, id), Result.unplayed)
		// A failure may have ended early, so it counts only where nothing passed.
		times := recentDurations(results, func(s reporters.Status) bool { return !s.Broken() })
		if len(times) == 0 {
			times = recentDurations(results, reporters.Status.Broken)
		}
		if len(times) > 0 {
			usual[id] = median(times)
		}
	}
	return usual
}

func recentDurations(results []Result, counts func(reporters.Status) bool) (times []float64) {
	for _, result := range slices.Backward(results) {
		if counts(result.Status) && len(times) < recent {
			times = append(times, result.DurationMS)
		}
	}
	return times
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
