package runner

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/shard"
)

const repeatSuffix = ".repeat-%d"

// Repeat makes each scenario that many scenarios, so that any one failure fails the run.
func Repeat(planned []Planned, times int) []Planned {
	if times <= 1 {
		return planned
	}
	repeated := make([]Planned, 0, len(planned)*times)
	for round := 1; round <= times; round++ {
		for _, one := range planned {
			one.ID, one.Repeat = one.ID+fmt.Sprintf(repeatSuffix, round), round
			repeated = append(repeated, one)
		}
	}
	return repeated
}

// FailedIn keeps the scenarios that failed or errored in a report.
func FailedIn(planned []Planned, report *reporters.Report) []Planned {
	identity := func(s reporters.Scenario) [4]string { return [...]string{s.Campaign, s.Name, s.Key, s.Profile} }
	failed := map[[4]string]bool{}
	for _, scenario := range report.Scenarios {
		if scenario.Status.Broken() || scenario.Status == reporters.Flaky && report.FailOnFlaky {
			failed[identity(scenario.Scenario)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(planned), func(one Planned) bool { return !failed[identity(one.Scenario)] })
}

// Digests gives each scenario, by ID, a checksum of what its campaign says about it.
func Digests(planned []Planned) map[string]string {
	byCampaign, byID := map[*hcl.Campaign]map[string]string{}, map[string]string{}
	for _, one := range planned {
		campaign := one.Declared.Setup.Game.Campaign
		if byCampaign[campaign] == nil {
			byCampaign[campaign] = campaign.Digests()
		}
		byID[one.ID] = byCampaign[campaign][one.Declared.Name]
	}
	return byID
}

// Split keeps one shard's part of the scenarios, balanced by their usual durations.
func Split(planned []Planned, part shard.Shard, durations map[string]float64) (mine []Planned, suite *reporters.Suite) {
	if part.Total == 0 {
		return planned, nil
	}
	var playable []string
	var setups []*hcl.Setup
	for _, one := range planned {
		if one.Declared.Skip == "" {
			playable, setups = append(playable, one.ID), append(setups, one.Declared.Setup)
		}
	}
	suite = shard.NewSuite(setups...)
	suite.Playable = len(playable)
	assigned, digests, fingerprint := shard.Assign(playable, durations, part.Total), Digests(planned), sha256.New()
	for position, one := range planned {
		index := 1 // skipped scenarios cost nothing, and are listed by the first shard
		if one.Declared.Skip == "" {
			index, assigned = assigned[0], assigned[1:]
		}
		fmt.Fprintln(fingerprint, one.ID, digests[one.ID], index)
		if index == part.Index {
			mine, suite.Positions = append(mine, one), append(suite.Positions, position)
		}
	}
	suite.Fingerprint = fmt.Sprintf("%x", fingerprint.Sum(nil))
	return mine, suite
}

// ExploredBy is the suite of an exploration, of which each shard plays its own seed.
func ExploredBy(part shard.Shard, setup *hcl.Setup, seed int64) *reporters.Suite {
	suite := shard.NewSuite(setup)
	suite.Fingerprint = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q %q %d", setup.Game.Campaign.SharedDigest(), setup.Game.Name, setup.Profile, seed)))
	suite.Playable, suite.Positions = part.Total, []int{part.Index - 1}
	return suite
}
