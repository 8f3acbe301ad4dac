package reporters

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// part is one Start in a stream that joins several runs.
type part struct {
	run, shard, brewrun string
	suite               Suite
	began               time.Time
}

// A digest may miss files that a game loads from elsewhere, so it vouches for shards only within this time.
const longestShardGap = 12 * time.Hour

// estranged says why two shards of one suite are not known to have been started together, if they are not.
func (p part) estranged(other part) string {
	mine, theirs := p.suite, other.suite
	switch {
	case mine.Batch != theirs.Batch:
		return fmt.Sprintf("are from different batches, %q and %q", mine.Batch, theirs.Batch)
	case mine.Batch != "":
		return ""
	case mine.Build == "" || theirs.Build == "":
		return "may have played different builds: the game is remote, attached, from a store or too large to compare"
	case mine.Build != theirs.Build:
		return "played different builds: the files in the game's folder differ"
	case p.began.Sub(other.began).Abs() > longestShardGap:
		return fmt.Sprintf("are from different runs, started at %s and %s", p.began.Format(time.RFC3339), other.began.Format(time.RFC3339))
	}
	return ""
}

func (p part) total() string {
	_, total, _ := strings.Cut(p.shard, "/")
	return total
}

// checkParts finds what keeps joined runs from being one whole run.
func checkParts(parts []part, plannedTwice []string) []Error {
	var problems []Error
	report := func(code, hint, format string, args ...any) {
		problems = append(problems, Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint})
	}
	var first *part
	present := map[string]bool{}
	for _, p := range parts {
		if p.shard == "" {
			continue
		}
		if first == nil {
			first = &p
		}
		if present[p.shard] {
			report(CodeDuplicateShard, "Give each shard's folder once.", "Shard %s is there twice.", p.shard)
		} else if p.total() != first.total() || p.suite.Fingerprint != first.suite.Fingerprint || p.brewrun != first.brewrun {
			report(CodeMismatchedShard, "Give every shard the same brewrun, campaigns, variables, selection, history and number of shards.",
				"Shards %s and %s are not parts of the same run.", first.shard, p.shard)
		} else if why := first.estranged(p); why != "" {
			report(CodeMismatchedShard, "One may be left over from an earlier run. Start shards that belong together with the same, new value of BREWRUN_BATCH.",
				"Shards %s and %s %s.", first.shard, p.shard, why)
		}
		present[p.shard] = true
	}
	if first != nil {
		if missing := missingShards(first.total(), present); len(missing) > 0 {
			report(CodeMissingShard, "Merge the folders of all the shards.", "No results for shard %s.", Clip(strings.Join(missing, ", "), 200))
		}
	}
	if len(problems) == 0 && len(plannedTwice) > 0 {
		report(CodeDuplicateShard, "Only runs of different scenarios can be merged.", "More than one run played %s.", List(plannedTwice))
	}
	return problems
}

// MostShards is the largest N of --shard I/N.
const MostShards = 10_000

func missingShards(total string, present map[string]bool) (missing []string) {
	count, _ := strconv.Atoi(total)
	for i := range min(count, MostShards) {
		if shard := fmt.Sprintf("%d/%s", i+1, total); !present[shard] {
			missing = append(missing, shard)
		}
	}
	return missing
}
