package reporters

import (
	"cmp"
	"slices"
)

// judge brings the deciding attempt forward: the last if it passed, else the first
// that shows a fault in the game, else the first.
func (s *ScenarioReport) judge() {
	attempts := append([]Attempt{s.Attempt}, s.OtherAttempts...)
	for i := range attempts {
		attempts[i].conclude(s.Source)
	}
	deciding := len(attempts) - 1
	if attempts[deciding].Status != Passed {
		deciding = max(0, slices.IndexFunc(attempts, func(a Attempt) bool { return a.Status == Failed }))
	}
	s.Attempt = attempts[deciding]
	s.OtherAttempts, s.Retrying = append(s.OtherAttempts[:0], slices.Delete(attempts, deciding, deciding+1)...), false
	if s.Status == Passed && slices.ContainsFunc(s.OtherAttempts, func(a Attempt) bool { return a.Status.Broken() }) {
		s.Status = Flaky
	}
}

// conclude makes an attempt with no known outcome errored, and gives every broken one an error.
func (a *Attempt) conclude(source *Source) {
	a.Number = max(a.Number, 1)
	if a.Status != Passed && a.Status != Skipped && !a.Status.Broken() {
		a.Status = Errored
		a.Error = &Error{Code: CodeUnfinished, Message: "The scenario did not finish.", Source: source}
	}
	// Play goes on after a mismatched baseline and into teardown, while an agent may fail steps and then recover.
	if first := a.Digest.firstFailed; first != nil && first.err != nil && a.Error != nil && first.err.Message == a.Error.Message {
		a.Digest.failed = first
	}
	if a.Status.Broken() && a.Error == nil {
		if a.Digest.failed != nil {
			a.Error = a.Digest.failed.err
		}
		a.Error = cmp.Or(a.Error, &Error{Code: string(a.Status), Message: "The scenario " + string(a.Status) + ".", Source: source})
	}
}

func (r *Report) judge(mayBeIdle bool) {
	t := &r.Totals
	counts := map[Status]*int{Passed: &t.Passed, Failed: &t.Failed, Flaky: &t.Flaky, Errored: &t.Errored, Skipped: &t.Skipped}
	for _, scenario := range r.Scenarios {
		*counts[scenario.Status]++
		if scenario.Status == Passed && scenario.Warning != "" {
			t.Warned++
		}
	}
	for _, finding := range r.Findings {
		if finding.Fails {
			t.FailingFindings++
		}
	}
	if !mayBeIdle && t.Skipped == len(r.Scenarios) && len(r.Errors)+t.FailingFindings == 0 {
		r.Errors = append(r.Errors, Error{
			Code: CodeNothingRan, Message: "No scenario was played, so nothing was proved.",
			Hint: "Select at least one scenario that is not skipped.",
		})
	}
	switch {
	case t.Failed+t.FailingFindings > 0, r.FailOnFlaky && t.Flaky > 0:
		r.Status = Failed
	case t.Errored+len(r.Errors) > 0:
		r.Status = Errored
	default:
		r.Status = Passed
	}
}

// Doubt adds errors that came to light after the verdict, which is then no pass.
func (r *Report) Doubt(errs ...Error) {
	if r.Errors = append(r.Errors, errs...); len(errs) > 0 && r.Status == Passed {
		r.Status = Errored
	}
}

// TellingAttempt is the attempt that shows what went wrong, if anything did.
func (s ScenarioReport) TellingAttempt() Attempt {
	if at := slices.IndexFunc(s.OtherAttempts, func(a Attempt) bool { return a.Status.Broken() }); at >= 0 && s.Status == Flaky {
		return s.OtherAttempts[at]
	}
	return s.Attempt
}
