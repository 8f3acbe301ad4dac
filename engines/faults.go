package engines

import (
	"fmt"
	"slices"
)

const (
	// MostFaults is how many different faults one step can have.
	MostFaults = 1000
	// longestText is how many characters of a message or its detail are kept.
	longestText = 16_000
)

// Faults collects what a game does wrong during a step. It is ready to use when zero.
type Faults struct{ found []Fault }

// Add keeps each message once, so that an error on every frame crowds out no other.
// An error for which there is no room is never dropped in silence: it might be the one that nothing excuses.
func (f *Faults) Add(fault Fault) {
	fault.Message, fault.Detail = Clipped(fault.Message), Clipped(fault.Detail)
	if len(f.found) >= MostFaults && !f.has(fault) {
		fault = Fault{Code: CodeLimit, Note: fault.Note, Message: fmt.Sprintf("the game reported more than %d different errors in one step", MostFaults)}
	}
	if !f.has(fault) {
		f.found = append(f.found, fault)
	}
}

func (f *Faults) has(fault Fault) bool {
	return slices.ContainsFunc(f.found, func(kept Fault) bool {
		return kept.Message == fault.Message && kept.Location == fault.Location && kept.Note == fault.Note
	})
}

// Take returns the faults since the last time.
func (f *Faults) Take() []Fault {
	found := f.found
	f.found = nil
	return found
}

// Clipped cuts a text of the game's to the length that is kept.
func Clipped(text string) string {
	if len(text) <= longestText {
		return text
	}
	return fmt.Sprintf("%.*s", longestText, text)
}
