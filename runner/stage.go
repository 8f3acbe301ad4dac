// Package runner starts games, runs steps on them through one path, and schedules scenarios.
package runner

import (
	"sync"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

// Stage is what the games of one run share.
type Stage struct {
	Steps  steps.Registry
	Output *output.Folder
	Mask   *mask.Masker
	// Version is brewrun's own.
	Version string
	Headed  bool
	// Workers is how many games may be played at once.
	Workers int
	// UpdateBaselines replaces a missing or mismatched baseline, where its scenario otherwise passes.
	UpdateBaselines bool
	// FailOnFlaky and Suite go into the run's Start.
	FailOnFlaky bool
	Suite       *reporters.Suite
	// Borrowed holds running games by name. Scenarios take turns on them, and leave them running.
	Borrowed map[string]*Game

	mu       sync.Mutex
	leases   map[string]*lease.Lease
	listed   map[string]bool
	coverage coverage
	running  []Running

	baselineFolders map[*hcl.Scenario]string
}

// leaseFor returns the one lease of a game that exists once on this machine.
func (s *Stage) leaseFor(identity string) *lease.Lease {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leases == nil {
		s.leases = map[string]*lease.Lease{}
	}
	if s.leases[identity] == nil {
		s.leases[identity] = lease.New(identity)
	}
	return s.leases[identity]
}

// firstTime reports whether the key is new to this run.
func (s *Stage) firstTime(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listed == nil {
		s.listed = map[string]bool{}
	}
	first := !s.listed[key]
	s.listed[key] = true
	return first
}
