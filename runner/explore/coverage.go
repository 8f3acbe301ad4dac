package explore

import (
	"fmt"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// reportCoverage adds what only the search knows: the links that it followed, and why it missed a place.
func (s *search) reportCoverage() (unvisited []string) {
	counted, ok := s.stage.Coverage(s.setup)
	if !ok {
		return nil
	}
	reasons, followed := s.reasons(), s.followed()
	for i, place := range counted.Places {
		counted.Places[i].Links = distinct(append(followed[place.Name], place.Links...), len(counted.Places))
		if !place.Visited && place.Unshown == "" {
			counted.Places[i].Reason, unvisited = reasons[place.Name], append(unvisited, place.Name)
		}
	}
	s.stage.Output.Emit(reporters.Event{Type: reporters.CoverageCounted, Coverage: &counted})
	return unvisited
}

// followed lists the links that no source names, such as computed ones. A place that has a link of its own needs none.
func (s *search) followed() map[string][]string {
	named := map[string]bool{s.atlas.Start: true}
	for _, place := range s.atlas.Places {
		for _, link := range place.Links {
			named[link] = named[link] || place.Unshown == ""
		}
	}
	links := map[string][]string{}
	for _, v := range s.vertices {
		if n := v.first; n.parent != nil && !named[n.place] && n.parent.place != n.place {
			links[n.parent.place], named[n.place] = append(links[n.parent.place], n.place), true
		}
	}
	return links
}

// reasons goes from the weakest explanation to the strongest.
func (s *search) reasons() map[string]string {
	reasons := map[string]string{}
	for _, place := range s.atlas.Places {
		for _, link := range place.Links {
			if s.places[place.Name] {
				reasons[link] = "its link in " + steps.Quote(place.Name) + " never appeared, or led elsewhere"
			}
		}
	}
	for _, v := range s.vertices {
		for _, choice := range v.first.barred {
			reasons[choice.Target] = fmt.Sprintf("its link in %s could not be taken: %s", steps.Quote(v.first.place), choice.Unavailable)
		}
	}
	for _, v := range s.vertices {
		for _, offered := range v.first.moves {
			if offered.target == "" {
				continue
			}
			reasons[offered.target] = "its link in " + steps.Quote(v.first.place) + " was on offer, but the budget ran out"
			if s.uses[habit{v.first.place, offered.id}] > 0 {
				reasons[offered.target] = "its link in " + steps.Quote(v.first.place) + " was taken, but did not lead there"
			}
		}
	}
	return reasons
}
