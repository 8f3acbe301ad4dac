package twine_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// BenchmarkChooseAndRead compares one step of a campaign with Playwright's click and read. The target is 4.
func BenchmarkChooseAndRead(b *testing.B) {
	const steps = 150
	eachStory(b, func(a arena) {
		// Starting and stopping are taken out by timing a run of one step too.
		a.campaign(1, 1)
		_, first := a.timed(a.brewrun("campaign.hcl"))
		_, second := a.timed(a.brewrun("campaign.hcl"))
		a.campaign(1, steps+1)
		_, whole := a.timed(a.brewrun("campaign.hcl"))
		ours := (whole - min(first, second)) / steps

		printed, _ := a.timed(a.node(1, steps, a.script("steps.cjs")))
		theirs, err := strconv.ParseFloat(strings.TrimSpace(printed), 64)
		a.check(err)
		a.ReportMetric(ours, "brewrun-ms/step")
		a.ReportMetric(theirs, "playwright-ms/step")
		a.ReportMetric(theirs/ours, "times-faster")
	})
}

// BenchmarkSuite compares whole runs of 50 scenarios of 5 steps with Playwright Test. The target is 3.
func BenchmarkSuite(b *testing.B) {
	const scenarios, steps, workers = 50, 5, "2"
	eachStory(b, func(a arena) {
		a.campaign(scenarios, steps)
		_, ours := a.timed(a.brewrun("campaign.hcl", "--workers", workers))
		cli := filepath.Join(a.nodeModules(), "@playwright", "test", "cli.js")
		_, theirs := a.timed(a.node(scenarios, steps, cli, "test", a.script("ring.spec.cjs"), "--fully-parallel", "--workers", workers, "--reporter", "dot"))
		a.ReportMetric(ours/1000, "brewrun-s")
		a.ReportMetric(theirs/1000, "playwright-s")
		a.ReportMetric(theirs/ours, "times-faster")
	})
}

// BenchmarkMemory compares the last quarter of 10,000 steps with the second. Flat is 1.
func BenchmarkMemory(b *testing.B) {
	a := newArena(b, dialects[0], sizes[0])
	a.write("campaign.hcl", `game "ring" {
		engine = "twine"
		path   = "story.html"
	}
	scenario "long" {
		timeout = "1h"
		repeat {
			times = 10000
			choose { label = "Onward" }
		}
		assert { that = "state.steps == 10000" }
	}`)
	cmd := a.brewrun("campaign.hcl")
	a.check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	root := &process.Process{Pid: int32(cmd.Process.Pid)}
	var own, browser []float64
	for running := true; running; {
		select {
		case err := <-done:
			a.check(err)
			running = false
		case <-time.After(500 * time.Millisecond):
			self, below := residentMiB(root)
			own, browser = append(own, self), append(browser, below)
		}
	}
	for name, samples := range map[string][]float64{"brewrun": own, "browser": browser} {
		quarter := len(samples) / 4
		late := median(samples[3*quarter:])
		b.ReportMetric(late, name+"-MiB")
		b.ReportMetric(late/median(samples[quarter:2*quarter]), name+"-growth")
	}
	b.ReportMetric(0, "ns/op")
}

func residentMiB(p *process.Process) (self, below float64) {
	if memory, err := p.MemoryInfo(); err == nil {
		self = float64(memory.RSS) / (1 << 20)
	}
	children, _ := p.Children()
	for _, child := range children {
		own, deeper := residentMiB(child)
		below += own + deeper
	}
	return self, below
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
