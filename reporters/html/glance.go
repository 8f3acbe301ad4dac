package html

import (
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

// glance is what the overview shows of a scenario without parsing its steps.
type glance struct {
	Cover string           `json:"cover,omitempty"`
	Notes []reporters.Note `json:"notes,omitempty"`
}

// glanceAt takes the picture of the failure as the cover, or else a late capture.
func glanceAt(scenario reporters.ScenarioReport) glance {
	attempt, seen := scenario.TellingAttempt(), glance{Notes: scenario.Digest.Notes}
	files, captures := attempt.Attachments(), attempt.Digest.Images
	if at := slices.IndexFunc(files, reporters.Evidence.IsImage); at >= 0 {
		seen.Cover = files[at].Path
	} else if len(captures) > 0 {
		seen.Cover = captures[len(captures)-1]
	}
	return seen
}
