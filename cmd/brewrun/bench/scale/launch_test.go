package scale_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// BenchmarkStartUp times what every command pays, and what every scenario pays for a sandbox of its own.
func BenchmarkStartUp(b *testing.B) {
	const scenarios = 100
	project := bench.NewProject(b).Write(file, bench.Sandbox+scenario("each", forEach(scenarios)+"observe {}\n"))
	b.ReportMetric(bench.Interleave(3, 30, func() { project.Output("version") })[0], "command-ms")
	cost := project.Measure(file, "--workers", "1")
	expectPlayed(b, project, "brewrun-out", scenarios, scenarios)
	b.ReportMetric(cost.WallMS/scenarios, "scenario-ms")
	b.ReportMetric(cost.CPUMS/scenarios, "scenario-cpu-ms")
}
