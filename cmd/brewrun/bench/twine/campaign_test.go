package twine_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// BenchmarkChooseAndRead compares one step of a campaign with Playwright's click and read.
func BenchmarkChooseAndRead(b *testing.B) {
	const steps = 100
	eachStory(b, "chromium", func(b *testing.B, a arena) {
		// The first scenario starts the browser, and the second costs what the third does besides its steps.
		a.Output(a.campaign(1, 1, steps+1), "--workers", "1", "--out", "out")
		played := a.Report("out").Scenarios
		ours := (played[2].DurationMS - played[1].DurationMS) / steps

		var theirs float64
		bench.Check(b, json.Unmarshal(a.output(a.node(1, bench.Sized(40, steps), a.script("steps.cjs"))), &theirs))
		b.ReportMetric(ours, "brewrun-ms/step")
		b.ReportMetric(theirs, "playwright-ms/step")
		bench.AtLeast(b, "times faster than Playwright's click and read", theirs/ours, 4)
	})
}

const suiteScenarios, suiteSteps, suiteWorkers = 50, 5, 2

// BenchmarkSuite compares whole runs of 50 scenarios of 5 steps with Playwright Test.
func BenchmarkSuite(b *testing.B) {
	for _, browser := range []string{"chromium", "chromium-headless-shell"} {
		b.Run(browser, func(b *testing.B) {
			eachStory(b, browser, func(b *testing.B, a arena) {
				campaign := a.campaign(slices.Repeat([]int{suiteSteps}, suiteScenarios)...)
				ours := bench.Time(func() { a.Output(campaign, "--workers", strconv.Itoa(suiteWorkers)) })
				theirs := a.playwrightTest(bench.Sized(6, suiteScenarios))
				b.ReportMetric(ours/1000, "brewrun-s")
				b.ReportMetric(theirs/1000, "playwright-s")
				bench.AtLeast(b, "times faster than Playwright Test", theirs/ours, 3)
			})
		})
	}
}

// playwrightTest plays some of the suite. Each scenario left out is counted as its quickest, which favours it.
func (a arena) playwrightTest(scenarios int) (ms float64) {
	var printed []byte
	ms = bench.Time(func() {
		printed = a.output(a.node(scenarios, suiteSteps, a.module("@playwright/test/cli.js"), "test", a.script("ring.spec.cjs"),
			"--fully-parallel", "--workers", strconv.Itoa(suiteWorkers), "--reporter", "json"))
	})
	var report struct {
		Suites []struct {
			Specs []struct {
				Tests []struct{ Results []struct{ Duration float64 } }
			}
		}
	}
	bench.Check(a.b, json.Unmarshal(printed, &report))
	quickest := ms
	for _, spec := range report.Suites[0].Specs {
		quickest = min(quickest, spec.Tests[0].Results[0].Duration)
	}
	return ms + quickest*float64(suiteScenarios-scenarios)/suiteWorkers
}

// BenchmarkLongScenario compares the time of a long SugarCube scenario with that of its first tenth,
// and the memory in its last quarter with that in its second.
func BenchmarkLongScenario(b *testing.B) {
	steps := bench.Sized(10_000, 100_000)
	a := newArena(b, "chromium", dialects[0], sizes[0])
	a.Write("campaign.hcl", game+fmt.Sprintf(`scenario "long" {
		timeout = "2h"
		repeat {
			times = %d
			choose { label = "Onward" }
		}
		assert { that = "state.steps == %[1]d" }
	}`, steps))
	cmd := a.Command("campaign.hcl", "--out", "out")
	bench.Check(b, cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var own, browser []float64
	for running := true; running; {
		select {
		case err := <-done:
			bench.Check(b, err)
			running = false
		case <-time.After(time.Second):
			own, browser = append(own, bench.ResidentMiB(cmd.Process.Pid)), append(browser, childrenMiB(&process.Process{Pid: int32(cmd.Process.Pid)}))
		}
	}
	for name, samples := range map[string][]float64{"brewrun": own, "browser": browser} {
		quarter := len(samples) / 4
		late := bench.Median(samples[3*quarter:])
		b.ReportMetric(late, name+"-MiB")
		bench.AtMost(b, name+"'s memory, late over early", late/bench.Median(samples[quarter:2*quarter]), 1.5)
	}
	var elapsed []float64
	total := 0.0
	for _, step := range a.Report("out").Scenarios[0].Steps {
		if step.Step == "choose" {
			total += step.DurationMS
			elapsed = append(elapsed, total)
		}
	}
	b.ReportMetric(total/float64(steps), "ms/step")
	bench.AtMost(b, fmt.Sprintf("time of %d steps over that of %d", steps, steps/10), total/elapsed[steps/10], 12)
}

func childrenMiB(parent *process.Process) (total float64) {
	children, _ := parent.Children()
	for _, child := range children {
		total += bench.ResidentMiB(int(child.Pid)) + childrenMiB(child)
	}
	return total
}
