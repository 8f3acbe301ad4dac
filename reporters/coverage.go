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
	explainUnvisited(report.Places)
	report.Total = report.Visited + len(report.Unvisited)
	return report
}

// explainUnvisited gives each missed place that has no reason the one that the links suggest.
func explainUnvisited(places []Place) {
	fromSeen, fromMissed := map[string][]string{}, map[string][]string{}
	for _, place := range places {
		sources := fromMissed
		if place.Visited || place.Unshown != "" {
			sources = fromSeen
		}
		for _, link := range place.Links {
			if link != place.Name {
				sources[link] = append(sources[link], place.Name)
			}
		}
	}
	for i, place := range places {
		switch {
		case place.Visited || place.Unshown != "" || place.Reason != "":
		case len(fromSeen[place.Name]) > 0:
			places[i].Reason = "no link to it was followed from " + List(fromSeen[place.Name])
		case len(fromMissed[place.Name]) > 0:
			places[i].Reason = "it lies beyond " + List(fromMissed[place.Name])
		default:
			places[i].Reason = "no link names it"
		}
	}
}
