package main

import (
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
)

// exitCode is also the error of a command that has already said what happened.
type exitCode int

const (
	exitPassed      exitCode = 0
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitUnreachable exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// The codes of runs that never began.
const (
	codeBadCampaign    = "bad-campaign"
	codeNothingMatched = "nothing-matched"
)

func exitCodeOf(code engines.Code) exitCode {
	switch {
	case code == engines.CodeInterrupted:
		return exitInterrupted
	case code.Misuse() || code == codeBadCampaign || code == codeNothingMatched || code == reporters.CodeNothingRan:
		return exitUsage
	case code == reporters.CodeDuplicateShard || code == reporters.CodeMismatchedShard || code == reporters.CodeMissingShard:
		return exitUsage
	case code.Inconclusive():
		return exitUnreachable
	}
	return exitFailed
}

// verdict is a run's exit code. A fault in the game outranks what kept other scenarios from finding out.
func verdict(summary reporters.Summary) exitCode {
	has := func(wanted exitCode) bool {
		return slices.ContainsFunc(summary.ErrorCodes, func(code string) bool { return exitCodeOf(engines.Code(code)) == wanted })
	}
	switch {
	case summary.Status == reporters.Passed:
		return exitPassed
	case has(exitInterrupted):
		return exitInterrupted
	case summary.Status == reporters.Failed:
		return exitFailed
	case has(exitUsage):
		return exitUsage
	}
	return exitUnreachable
}
