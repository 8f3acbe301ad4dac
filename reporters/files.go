package reporters

import "slices"

// Files lists every stored file that an event names.
func (e Event) Files() []Evidence {
	switch {
	case e.Step != nil:
		return slices.Concat(e.Step.Evidence, comparedFiles(e.Step.Mismatches))
	case e.Outcome != nil:
		return e.Outcome.Evidence
	case e.Finding != nil && e.Finding.Repro != "":
		return append(slices.Clip(e.Finding.Evidence), Evidence{Kind: EvidenceFile, Path: e.Finding.Repro, SHA256: e.Finding.ReproSHA256})
	case e.Finding != nil:
		return e.Finding.Evidence
	}
	return nil
}

func comparedFiles(mismatches []Mismatch) (files []Evidence) {
	for _, mismatch := range mismatches {
		for _, file := range []*Evidence{mismatch.Difference, mismatch.Actual, mismatch.Expected} {
			if file != nil {
				files = append(files, *file)
			}
		}
	}
	return files
}

// Attachments lists what a failure left behind, the most telling file first and each file once.
func (a Attempt) Attachments() []Evidence {
	files := slices.Clone(a.Evidence)
	if failed := a.Digest.failed; failed != nil && a.Status.Broken() {
		files = slices.Concat(failed.compared, files, failed.evidence)
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(files, func(file Evidence) bool {
		again := listed[file.Path]
		listed[file.Path] = true
		return again
	})
}
