package html

import (
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

// glance is what the overview shows of a scenario without parsing its steps.
type glance struct {
	Cover *reporters.Evidence `json:"cover,omitempty"`
	Notes []reporters.Note    `json:"notes,omitempty"`
}

func glances(report *reporters.Report) []glance {
	all := make([]glance, len(report.Scenarios))
	for i, scenario := range report.Scenarios {
		all[i] = glance{Cover: cover(scenario.TellingAttempt()), Notes: scenario.Digest.Notes}
	}
	return all
}

// cover is the picture of the failure, or else a late capture.
func cover(attempt reporters.Attempt) *reporters.Evidence {
	captures := slices.Clone(attempt.Digest.Images)
	slices.Reverse(captures)
	files := slices.Concat(attempt.Attachments(), captures)
	if at := slices.IndexFunc(files, reporters.Evidence.IsImage); at >= 0 {
		return &files[at]
	}
	return nil
}
