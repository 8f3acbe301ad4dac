package sidecar

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const largestTranscript = 64 << 20

// Transcript is a conversation in the normal form of PlayerThree's own runner.
type Transcript []wire.Message

// ReadTranscript reads a file with a message on each line, each saying who it is from.
func ReadTranscript(path string) (transcript Transcript, _ error) {
	data, err := engines.ReadText(path, largestTranscript)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	for text := range bytes.SplitSeq(bytes.TrimSpace(data), []byte("\n")) {
		message, err := wire.Parse(text)
		pad, _ := wire.Integer(message["pad"])
		if from := message.Text("from"); err != nil || from != "host" && from != "engine" || pad < 0 || pad > wire.MaxLine {
			return nil, fmt.Errorf(`%s:%d: a line of a transcript is a JSON object whose "from" is "host" or "engine", with no pad longer than a line`, path, len(transcript)+1)
		}
		transcript = append(transcript, message)
	}
	return transcript, nil
}

// replay is a transcript being played.
type replay struct {
	*link
	// requests are the engine's own ids, which the transcript numbers from 1.
	requests []wire.Raw
	// call is the host's latest, and outcomes what the engine has said of each team.
	call     wire.Message
	outcomes map[string]string
}

func checkTranscript(ctx context.Context, e *Engine) error {
	if e.Transcript == nil {
		return conformance.Skipf("no --transcript was given")
	}
	l, err := e.hostless(ctx)
	if err != nil {
		return err
	}
	defer l.close()
	return l.judged((&replay{link: l, outcomes: map[string]string{}}).play(ctx))
}

func (r *replay) play(ctx context.Context) error {
	for i, recorded := range r.Transcript {
		if recorded.Text("from") == "engine" {
			if err := r.expect(ctx, recorded); err != nil {
				return fmt.Errorf("line %d: %w", i+1, err)
			}
			continue
		}
		// A transcript leaves pushes out, but an engine disposes of a match only once it is told the end.
		if i+1 < len(r.Transcript) && r.Transcript[i+1].Text("op") == "host" && r.Transcript[i+1].Text("method") == "dispose" {
			r.write(endedPush(r.call.Text("session"), host.Spec{Teams: slices.Collect(maps.Keys(r.outcomes))}, r.outcomes))
		}
		r.write(line(r.restored(recorded)))
	}
	if err := r.refusesOversize(ctx, probe("s1", "north", wire.MaxLine+1)); err != nil {
		return fmt.Errorf("after the last line: %w", err)
	}
	return nil
}

// restored undoes the normal form of one of the host's lines.
func (r *replay) restored(recorded wire.Message) wire.Message {
	message := maps.Clone(recorded)
	delete(message, "from")
	if length, padded := wire.Integer(message["pad"]); padded {
		message["pad"] = wire.JSON(strings.Repeat("x", length))
	}
	if message["mcp"] != nil {
		message["mcp"] = wire.JSON("http://127.0.0.1:0/mcp")
	}
	switch id := message.ID(); message.Text("op") {
	case "call":
		r.call = message
	case "result":
		if 0 < id && id <= len(r.requests) {
			message["id"] = r.requests[id-1]
		}
		if data, _ := wire.Parse(message["data"]); data["token"] != nil {
			token := host.NewToken()
			r.target.Conceal(token)
			data["token"] = wire.JSON(token)
			message["data"] = wire.JSON(data)
		}
	}
	return message
}

func (r *replay) expect(ctx context.Context, recorded wire.Message) error {
	patience := r.StartTimeout
	if recorded.Text("op") == "result" {
		patience = r.CallTimeout
	}
	message, err := r.next(ctx, patience)
	if err != nil {
		return err
	}
	delete(message, "message")
	message["from"] = recorded["from"]
	if op := message.Text("op"); op == "host" || op == "advance" {
		r.requests = append(r.requests, message["id"])
		message["id"] = wire.JSON(len(r.requests))
	}
	got, wanted := wire.Canonical(wire.JSON(message)), wire.Canonical(wire.JSON(recorded))
	if !bytes.Equal(got, wanted) {
		const lead = 40
		same := 0
		for same < min(len(got), len(wanted)) && got[same] == wanted[same] {
			same++
		}
		from := max(0, same-lead)
		return conformance.Failf("the engine sent %.120s where the transcript has %.120s", string(got[from:]), string(wanted[from:]))
	}
	if args, _ := wire.List(r.call["args"]); message.Text("op") == "result" && r.call.Text("method") == "outcome" && len(args) == 1 && message.Text("data") != "" {
		r.outcomes[wire.Text(args[0])] = message.Text("data")
	}
	return nil
}
