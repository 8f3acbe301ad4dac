package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
)

func (g *Game) faults(ctx context.Context) (faults []engines.Fault, err error) {
	if reporter, ok := g.session.(engines.FaultReporter); ok {
		faults, err = reporter.Faults(ctx)
	}
	if process, ok := g.process.(interface{ ScriptErrors() []engines.Fault }); ok {
		faults = append(faults, process.ScriptErrors()...)
	}
	return faults, err
}

func (p *Player) checkFaults(ctx context.Context, record *Outcome) error {
	faults, err := p.Game.faults(ctx)
	var failure *engines.Error
	for _, fault := range faults {
		excused := !fault.Code.Fatal() && slices.ContainsFunc(p.rules().IgnoreErrors, func(pattern *regexp.Regexp) bool { return pattern.MatchString(fault.Message) })
		if !excused {
			record.Faults = append(record.Faults, fault)
		}
		switch {
		case fault.Note || excused:
			p.note(record, fault, excused)
		case failure == nil:
			failure = &engines.Error{Code: fault.Code, Message: fault.Message, Detail: fault.Detail, Location: fault.Location}
		case len(record.Faults) <= mostFaultsListed:
			failure.Detail = strings.TrimSpace(failure.Detail + "\nAlso: " + fault.Message)
		}
	}
	if failure != nil {
		return failure
	}
	return err
}

const mostBlockedNamed, mostFaultsListed = 5, 100

func (p *Player) note(record *Outcome, fault engines.Fault, excused bool) {
	game := p.Game
	record.Step.Notes = append(record.Step.Notes, reporters.Note{Code: string(fault.Code), Message: fault.Message, Location: fault.Location, Excused: excused && !fault.Note})
	switch name := game.Setup.Game.Name; {
	case fault.Code == engines.CodeBlockedHost && len(game.blocked) < mostBlockedNamed && !slices.Contains(game.blocked, fault.Message):
		game.blocked = append(game.blocked, fault.Message)
	case fault.Code == engines.CodeBrokenLink && !excused && p.Trace != nil && game.Stage.firstTime(fmt.Sprintf("%q %q %q", name, fault.Location, fault.Message)):
		p.Trace.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: &reporters.Finding{Kind: string(fault.Code), Game: name, Location: fault.Location, Message: fault.Message}})
	}
}

// BlockedHint starts the last sentence of a hint once the game has been kept from some host.
const BlockedHint = "The game may need what it could not reach"

func blockedHint(blocked []string) string {
	if len(blocked) == 0 {
		return ""
	}
	return BlockedHint + " (" + strings.Join(blocked, "; ") + "); allow_hosts lets a host through."
}
