package scale_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/runner/explore"
)

const shards = 4

// tours are scenarios as people write them, with flows, conditions, dumps and now and then a capture.
func tours(random *rand.Rand, count int) string {
	places := []string{"People/Brewer", "Props/Chest", "Props/Cask", "Props/Well", "Doors/Vault"}
	var text strings.Builder
	text.WriteString(`flow "visit" {
		navTo { target = args.place }
		dump "there" { target = args.place }
		assert { that = "state.player.health > 0 && view.location != ''" }
	}
	`)
	for i := range count {
		var body strings.Builder
		for range 2 + random.IntN(4) {
			fmt.Fprintf(&body, "use \"visit\" { args = { place = %q } }\n", places[random.IntN(len(places))])
			fmt.Fprintf(&body, "assert { that = \"not (view.text contains '%s %d')\" }\n", bench.Words(random, 3), i)
		}
		if i%20 == 0 {
			body.WriteString("capture {}\n")
		}
		text.WriteString(scenario(fmt.Sprint(bench.Words(random, 4), " ", i), body.String()))
	}
	return text.String()
}

// maze is a story in which every passage can be reached.
func maze(random *rand.Rand, passages int) string {
	var story strings.Builder
	story.WriteString(":: Start\n[[P0]]\n")
	for i := range passages {
		fmt.Fprintf(&story, ":: P%d\n%s\n[[On|P%d]] [[Left|P%d]] [[Right|P%d]]\n", i, bench.Words(random, 100), (i+1)%passages, random.IntN(passages), random.IntN(passages))
	}
	return story.String()
}

// BenchmarkCommands times check, report, merge and explore, on a small input and on a large one that is new each time.
func BenchmarkCommands(b *testing.B) {
	random := rand.New(rand.NewPCG(bench.Seed(b), 0))
	rows := [][]string{{"Command", "Input", "Time, ms", "Processor, ms", "Peak memory, MiB"}}
	add := func(command, input string, cost bench.Cost) {
		rows = append(rows, []string{"`" + command + "`", input, bench.Figure(cost.WallMS), bench.Figure(cost.CPUMS), bench.Figure(cost.PeakMiB)})
	}
	for _, count := range []int{8, 1000} {
		input := fmt.Sprint(count, " scenarios")
		b.Run(input, func(b *testing.B) {
			project := bench.NewProject(b).Write(file, reused+tours(random, count))
			add("check", input, project.Measure("check", file))
			merge := []string{"merge", "--out", "merged"}
			for shard := 1; shard <= shards; shard++ {
				merge = append(merge, fmt.Sprint("shard-", shard))
				project.Output(file, "--shard", fmt.Sprint(shard, "/", shards), "--out", merge[len(merge)-1])
			}
			add("merge", fmt.Sprint(input, " in ", shards, " shards"), project.Measure(merge...))
			add("report", input, project.Measure("report", "merged"))
			expectPlayed(b, project, "merged", count, 8*count)
		})
	}
	explored := func(b *testing.B, project *bench.Project, input string, args ...string) {
		cost := project.Measure(append([]string{"explore"}, args...)...)
		var result explore.Result
		bench.Check(b, json.Unmarshal(project.Report("brewrun-out").Scenarios[0].Steps[0].Result, &result))
		add("explore", fmt.Sprintf("%s: %d steps reach %d places", input, result.Steps, result.Locations), cost)
	}
	b.Run("sandbox", func(b *testing.B) {
		explored(b, bench.NewProject(b).Write(file, bench.Sandbox), "the sandbox", file, "--budget", "2000 steps")
	})
	for _, passages := range []int{20, 5000} {
		input := fmt.Sprint(passages, " passages")
		b.Run(input, func(b *testing.B) {
			project := bench.NewProject(b).Write("story.html", bench.Story(b, "sugarcube-2", maze(random, passages)))
			project.Env = append(project.Env, "BREWRUN_BROWSER="+bench.Program(b, "chromium"))
			explored(b, project, input, "story.html", "--budget", "300 steps")
		})
	}
	bench.Table("Commands", rows)
}
