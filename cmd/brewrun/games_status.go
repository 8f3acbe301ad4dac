package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/resident"
)

// gameStatus is a claim without its secrets.
type gameStatus struct {
	resident.Slot
	resident.Report
	State   resident.State `json:"state"`
	Profile string         `json:"profile,omitempty"`
	Since   time.Time      `json:"since,omitzero"`
	Port    int            `json:"port,omitempty"`
	Lease   lease.Status   `json:"lease,omitzero"`
}

func (a *app) gamesStatusCommand() *cobra.Command {
	var query gameQuery
	var asJSON, all bool
	cmd := query.command("status", "Say which games were left running, who is playing them, and how one ended", func(cmd *cobra.Command) (err error) {
		slots := resident.All()
		if !all {
			if slots, err = a.slots(&query); err != nil {
				return err
			}
		} else if query.game+query.campaign != "" {
			return errAllAndOne
		}
		statuses := []gameStatus{}
		for _, slot := range slots {
			statuses = append(statuses, statusOf(cmd.Context(), slot))
		}
		if asJSON {
			return a.printJSON(statuses)
		}
		for _, status := range statuses {
			a.say(a.stdout, status.text(all))
		}
		if len(statuses) == 0 {
			a.say(a.stdout, noneRunning)
		}
		return nil
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the end of each game's log")
	cmd.Flags().BoolVar(&all, "all", false, "show every game that was left running, whatever its campaign")
	return cmd
}

func statusOf(ctx context.Context, slot resident.Slot) gameStatus {
	claim := slot.Read()
	status := gameStatus{Slot: slot, Report: claim.Last, State: claim.State, Profile: claim.Profile, Since: claim.Since, Port: claim.Port}
	if claim.Live() {
		var err error
		if status.Report, err = claim.Report(ctx); err != nil {
			status.Problem = fmt.Sprintf("%v; `brewrun games kill` ends both", err)
		}
		status.Lease = lease.New(slot.Identity()).Status()
	}
	return status
}

func (s gameStatus) text(withFile bool) string {
	head := s.Game + ": " + string(s.State)
	var details []string
	add := func(when bool, format string, args ...any) {
		if when {
			details = append(details, fmt.Sprintf(format, args...))
		}
	}
	if !s.Since.IsZero() {
		head += " since " + s.Since.Format(time.DateTime)
	}
	add(withFile, "declared in %s", s.File)
	add(s.Profile != "", "profile %s", s.Profile)
	add(s.PIDs != nil, "port %d, processes %v", s.Port, s.PIDs)
	if holder := s.Lease.Holder; holder != nil {
		add(true, "held by %q (process %d), with %d waiting", holder.Holder, holder.PID, len(s.Lease.Queue))
	}
	add(s.State == resident.Stale, "the brewrun process that kept it running is gone; `brewrun games doctor` clears its claim")
	add(s.Problem != "", "%s", s.Problem)
	add(s.State == resident.Exited, "%s", strings.ReplaceAll(strings.TrimSpace(s.ExitStatus+"\n"+s.Log), "\n", "\n  | "))
	return strings.Join(append([]string{head}, details...), "\n  ") + "\n"
}
