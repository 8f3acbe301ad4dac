package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

const (
	sealOpens  = `{"seal":"`
	sealCloses = `",`
	sealLength = 32
)

// sealOf hashes an event's fields with the seal of the line before.
func sealOf(previous string, fields []byte) string {
	hash := sha256.New()
	hash.Write([]byte(previous))
	hash.Write(fields)
	return hex.EncodeToString(hash.Sum(nil)[:sealLength/2])
}

// unseal splits a line into its seal, if it has one, and the event's own fields.
func unseal(line []byte) (seal string, fields []byte) {
	if rest, sealed := bytes.CutPrefix(line, []byte(sealOpens)); sealed {
		found, fields, _ := bytes.Cut(rest, []byte(sealCloses))
		return string(found), fields
	}
	_, fields, _ = bytes.Cut(line, []byte("{"))
	return "", fields
}

// chain links each line of an event stream to the one before it in the same run.
type chain struct{ last map[string]string }

func (c *chain) advance(run, seal string) {
	if c.last == nil {
		c.last = map[string]string{}
	}
	c.last[run] = seal
}

// seal returns an event as it is stored, with its line ending.
func (c *chain) seal(run string, event []byte) []byte {
	_, fields := unseal(event)
	c.advance(run, sealOf(c.last[run], fields))
	return slices.Concat([]byte(sealOpens+c.last[run]+sealCloses), fields, []byte("\n"))
}

// follow fails for a line that was changed, or that follows a gap.
func (c *chain) follow(run string, line reporters.Line) error {
	seal, fields := unseal(line.Text)
	wanted := sealOf(c.last[run], fields)
	if c.advance(run, seal); seal != wanted {
		return fmt.Errorf("line %d of %s has changed since the run wrote it, or a line before it is gone", line.Number, reporters.EventsFile)
	}
	return nil
}
