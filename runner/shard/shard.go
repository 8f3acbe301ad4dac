// Package shard splits a suite between machines that never talk to each other.
package shard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/reporters"
)

// Shard is one of Total parts, counted from 1. The zero value is the whole suite.
type Shard struct{ Index, Total int }

// String is "I/N", or empty for the whole suite.
func (s Shard) String() string {
	if s.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Total)
}

// schedulers lists the variables in which each scheduler numbers its parallel jobs.
var schedulers = []struct {
	index, total string
	first        int
}{
	{"CI_NODE_INDEX", "CI_NODE_TOTAL", 1},                         // GitLab
	{"CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", 0},                 // CircleCI
	{"BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", 0}, // Buildkite
	{"SYSTEM_JOBPOSITIONINPHASE", "SYSTEM_TOTALJOBSINPHASE", 1},   // Azure Pipelines
	{"JOB_COMPLETION_INDEX", "", 0},                               // a Kubernetes Indexed Job
}

// Parse reads "I/N", or "auto" or "auto/N" to ask the scheduler's variables. Those are
// never read unasked: a matrix over platforms sets them too, and would play a part on each.
func Parse(text string, getenv func(string) string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, total, _ := strings.Cut(text, "/")
	first := 1
	if index == "auto" {
		var err error
		if index, total, first, err = ask(getenv, total); err != nil {
			return Shard{}, fmt.Errorf("--shard %s: %w", text, err)
		}
		text += fmt.Sprintf(" (job %s of %s, counted from %d)", index, total, first)
	}
	i, indexErr := strconv.Atoi(index)
	n, totalErr := strconv.Atoi(total)
	if i += 1 - first; indexErr != nil || totalErr != nil || i < 1 || i > n || n > reporters.MostShards {
		return Shard{}, fmt.Errorf("--shard %s: give I/N with I from 1 to N and N at most %d, such as 1/4, or auto", text, reporters.MostShards)
	}
	return Shard{i, n}, nil
}

func ask(getenv func(string) string, givenTotal string) (index, total string, first int, err error) {
	var names []string
	for _, scheduler := range schedulers {
		names = append(names, scheduler.index)
		if index = getenv(scheduler.index); index == "" {
			continue
		}
		if total = cmp.Or(givenTotal, getenv(scheduler.total)); total == "" {
			err = fmt.Errorf("%s is set, but not the number of shards; give it as auto/N", scheduler.index)
		}
		return index, total, scheduler.first, err
	}
	return "", "", 0, errors.New("none of these is set: " + strings.Join(names, ", "))
}

// Assign gives each scenario a shard's index: the longest first, each to the shard
// with least to do. A scenario with no known duration counts as an average one.
func Assign(ids []string, durations map[string]float64, total int) []int {
	sum, known := 0.0, 0
	for _, id := range ids {
		if duration, ok := durations[id]; ok {
			sum, known = sum+duration, known+1
		}
	}
	costs, order := make([]float64, len(ids)), make([]int, len(ids))
	for i, id := range ids {
		duration, ok := durations[id]
		if !ok {
			duration = sum / float64(max(known, 1))
		}
		costs[i], order[i] = max(duration, 1), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	loads, assigned := make([]float64, total), make([]int, len(ids))
	for _, i := range order {
		least := slices.Index(loads, slices.Min(loads))
		loads[least] += costs[i]
		assigned[i] = least + 1
	}
	return assigned
}
