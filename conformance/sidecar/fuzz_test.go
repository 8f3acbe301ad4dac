package sidecar_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/brewrun/brewrun/conformance/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// FuzzTranscript checks that a transcript which is taken has something to replay, and nothing that could not be.
func FuzzTranscript(f *testing.F) {
	f.Add([]byte("\uFEFF{\"from\":\"host\",\"op\":\"call\",\"pad\":12}\r\n{\"from\":\"engine\"}\n"))
	path := filepath.Join(f.TempDir(), "transcript.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		transcript, err := sidecar.ReadTranscript(path)
		if err == nil && len(transcript) == 0 {
			t.Fatal("an empty transcript would skip its check")
		}
		for _, message := range transcript {
			if pad, _ := wire.Integer(message["pad"]); pad < 0 || pad > wire.MaxLine || message.Text("from") == "" {
				t.Fatalf("took %s", wire.JSON(message))
			}
		}
	})
}
