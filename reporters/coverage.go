package reporters

import (
	"cmp"
	"slices"
)

// places merges the coverage events of one game.
type places struct {
	start string
	list  []Place
	index map[string]int
}

func (f *Fold) cover(coverage *Coverage) {
	seen := f.coverage[coverage.Game]
	if seen == nil {
		seen = &places{index: map[string]int{}}
		f.coverage[coverage.Game] = seen
	}
	seen.start = cmp.Or(seen.start, coverage.Start)
	for _, place := range coverage.Places {
		if _, known := seen.index[place.Name]; !known {
			seen.index[place.Name] = len(seen.list)
			seen.list = append(seen.list, Place{Name: place.Name})
		}
		merged := &seen.list[seen.index[place.Name]]
		merged.Visited = merged.Visited || place.Visited
		merged.Unshown = cmp.Or(merged.Unshown, place.Unshown)
		merged.Reason = cmp.Or(merged.Reason, place.Reason)
		for _, link := range place.Links {
			if !slices.Contains(merged.Links, link) {
				merged.Links = append(merged.Links, link)
			}
		}
	}
}

func (p *places) report() CoverageReport {
	report := CoverageReport{Start: p.start, Unvisited: []string{}, Places: append([]Place{}, p.list...)}
	for i, place := range report.Places {
		switch {
		case place.Visited:
			report.Places[i].Reason, report.Places[i].Unshown = "", ""
			report.Visited++
		case place.Unshown == "":
			report.Unvisited = append(report.Unvisited, place.Name)
		}
	}
	report.Total = report.Visited + len(report.Unvisited)
	return report
}
