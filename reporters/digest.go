package reporters

import (
	"cmp"
	"slices"
)

const digestLength = 50

// Digest is the little that a Fold keeps of an attempt's steps.
type Digest struct {
	// Images are the paths of the first captures and contact sheets.
	Images []string
	Notes  []Note
	Cases  []Case

	// failed is the step that failed the attempt.
	failed, firstFailed *failedStep
	steps               []span
	// outcome is the line that has the previews of the attempt's evidence.
	outcome span
}

type failedStep struct {
	err                *Error
	compared, evidence []Evidence
}

func (a *Attempt) digest(step *Step) {
	a.StepCount++
	digest := &a.Digest
	digest.Cases = append(digest.Cases, step.Cases...)
	if step.Status.Broken() {
		digest.failed = &failedStep{step.Error, withoutPreviews(comparedFiles(step.Mismatches)), withoutPreviews(step.Evidence)}
		digest.firstFailed = cmp.Or(digest.firstFailed, digest.failed)
	}
	for _, evidence := range step.Evidence {
		if len(digest.Images) < digestLength && (evidence.Kind == EvidenceImage || evidence.Kind == EvidenceSheet) {
			digest.Images = append(digest.Images, evidence.Path)
		}
	}
	for _, note := range step.Notes {
		if len(digest.Notes) < digestLength && !slices.Contains(digest.Notes, note) {
			digest.Notes = append(digest.Notes, note)
		}
	}
	digest.Notes = slices.DeleteFunc(digest.Notes, func(note Note) bool { return step.Error.tells(note.Location, note.Message) })
}

// tells reports whether a failure is what was earlier only noted, as a broken link is until it is chosen.
func (e *Error) tells(location, message string) bool {
	return e != nil && e.Location == location && e.Message == message
}

func withoutPreviews(files []Evidence) []Evidence {
	files = slices.Clone(files)
	for i := range files {
		files[i].Preview = ""
	}
	return files
}
