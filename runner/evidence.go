package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

const evidenceTimeout = 10 * time.Second

// FailureEvidence keeps whatever can still be had of a capture, the view, the
// state and the logs. It has a deadline of its own, so it works after ctx has ended.
func (p *Player) FailureEvidence(ctx context.Context) []reporters.Evidence {
	return p.EvidenceNamed(ctx, "failure", true)
}

// EvidenceNamed is FailureEvidence under another name. Unless it is to be full, it is only the capture.
func (p *Player) EvidenceNamed(ctx context.Context, subject string, full bool) (evidence []reporters.Evidence) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), evidenceTimeout)
	defer cancel()
	keep := func(suffix, kind, label string, read func() ([]byte, error)) {
		if !full && kind != reporters.EvidenceImage {
			return
		}
		var data []byte
		if err := recovered(func() (err error) { data, err = read(); return err }); err != nil || len(data) == 0 {
			return
		}
		// The folder reports a failed write when it is closed.
		if stored, err := p.Trace.Store(subject+suffix, kind, label, data); err == nil && p.Trace != nil {
			evidence = append(evidence, stored)
		}
	}
	_ = p.onGame(ctx, func() *engines.Error {
		game := p.Abilities()
		if capturer, ok := steps.Ability[engines.Capturer](game, "capture"); ok {
			keep(".png", reporters.EvidenceImage, "at the failure", func() ([]byte, error) {
				frame, err := capturer.Capture(ctx)
				if err == nil && p.showsSecret(ctx, game) {
					blurred, err := steps.Attachment{Data: frame}.Blurred()
					return blurred.Data, err
				}
				return frame, err
			})
		}
		keep("-view.json", reporters.EvidenceView, "view", func() ([]byte, error) { return indented(game.View(ctx)) })
		keep("-state.json", reporters.EvidenceState, "state", func() ([]byte, error) { return indented(game.State(ctx, nil)) })
		if reader, ok := steps.Ability[engines.LogReader](game, "logs"); ok {
			keep("-log.txt", reporters.EvidenceLog, "log", func() ([]byte, error) { return logText(reader.Logs(ctx, 0)) })
		}
		return nil
	})
	if process := p.Game.process; process != nil {
		keep("-output.txt", reporters.EvidenceLog, "process output", func() ([]byte, error) { return []byte(process.LogTail()), nil })
	}
	return evidence
}

func indented[T any](value T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(value, "", "  ")
}

func logText(entries []engines.LogEntry, err error) ([]byte, error) {
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&text, "%-7s %s\n", entry.Level, entry.Message)
	}
	return []byte(text.String()), err
}
