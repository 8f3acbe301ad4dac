package runner

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

// Planned is a scenario with its identity in a run.
type Planned struct {
	reporters.Scenario
	Declared *hcl.Scenario
}

// Plan lists the campaigns' scenarios. It comes before any selection, so that IDs do not depend on one.
func Plan(campaigns []*hcl.Campaign) []Planned {
	var planned []Planned
	slugs := map[string]int{}
	for _, campaign := range campaigns {
		for _, declared := range campaign.Scenarios {
			scenario := reporters.Scenario{
				Name: declared.Name, Campaign: distinctName(campaign, campaigns, declared), Game: declared.Setup.Game.Name, Engine: declared.Setup.Game.Engine,
				Profile: declared.Setup.Profile, Key: declared.Key, Tags: declared.Tags, Source: ReportedSource(&declared.Source),
			}
			scenario.ID = reporters.Slug(scenario.Title())
			slugs[scenario.ID]++
			planned = append(planned, Planned{scenario, declared})
		}
	}
	for i, one := range planned {
		if slugs[one.ID] > 1 {
			digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", one.Campaign, one.Name, one.Key, one.Profile))
			planned[i].ID = fmt.Sprintf("%s-%x", one.ID, digest[:6])
		}
	}
	return planned
}

func distinctName(campaign *hcl.Campaign, all []*hcl.Campaign, scenario *hcl.Scenario) string {
	if slices.ContainsFunc(all, func(other *hcl.Campaign) bool { return other != campaign && other.Name == campaign.Name }) {
		return strings.TrimSuffix(scenario.Source.File, ".hcl")
	}
	return campaign.Name
}

// Selection picks scenarios.
type Selection struct {
	// Run matches the title.
	Run *regexp.Regexp
	// Tags keeps scenarios with any of them. One that starts with "!" drops scenarios instead.
	Tags []string
}

// Select keeps the scenarios that the selection picks.
func (s Selection) Select(planned []Planned) []Planned {
	return slices.DeleteFunc(slices.Clone(planned), func(one Planned) bool {
		return s.Run != nil && !s.Run.MatchString(one.Title()) || !s.tagged(one.Tags)
	})
}

func (s Selection) tagged(tags []string) bool {
	wantsSome, hasWanted := false, false
	for _, tag := range s.Tags {
		unwanted, negated := strings.CutPrefix(tag, "!")
		if negated && slices.Contains(tags, unwanted) {
			return false
		}
		wantsSome, hasWanted = wantsSome || !negated, hasWanted || !negated && slices.Contains(tags, tag)
	}
	return hasWanted || !wantsSome
}
