package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

// The codes of a folder that is not as its run left it.
const (
	CodeEvidenceMissing = "evidence-missing"
	CodeEvidenceAltered = "evidence-altered"
)

const (
	sealOpens  = `{"seal":"`
	sealCloses = `",`
	sealLength = 32
	mostFlaws  = 50
)

// sealOf hashes an event's fields with the seal of the line before.
func sealOf(previous string, fields []byte) string {
	hash := sha256.New()
	hash.Write([]byte(previous))
	hash.Write(bytes.TrimRight(fields, "\r\n"))
	return hex.EncodeToString(hash.Sum(nil)[:sealLength/2])
}

// unseal splits a line into its seal, if it has one, and the event's own fields.
func unseal(line []byte) (seal string, fields []byte) {
	if rest, sealed := bytes.CutPrefix(line, []byte(sealOpens)); sealed {
		found, fields, _ := bytes.Cut(rest, []byte(sealCloses))
		return string(found), fields
	}
	return "", line[1:]
}

// chain links each line of an event stream to the one before it in the same run.
type chain struct {
	last map[string]string
	line int
}

func (c *chain) advance(run, seal string) {
	if c.line++; c.last == nil {
		c.last = map[string]string{}
	}
	c.last[run] = seal
}

// seal returns the line as it is stored.
func (c *chain) seal(run string, line []byte) []byte {
	_, fields := unseal(line)
	c.advance(run, sealOf(c.last[run], fields))
	return slices.Concat([]byte(sealOpens+c.last[run]+sealCloses), fields)
}

// follow fails for a line that was changed, or that follows a gap.
func (c *chain) follow(run string, line []byte) error {
	seal, fields := unseal(line)
	wanted := sealOf(c.last[run], fields)
	if c.advance(run, seal); seal != wanted {
		return fmt.Errorf("line %d of %s has changed since the run wrote it, or a line before it is gone", c.line, reporters.EventsFile)
	}
	return nil
}

// sumOf is the checksum of a file that is already in the folder.
func (f *Folder) sumOf(name string) string {
	data, _ := f.root.ReadFile(name)
	return checksum(data)
}

// Audit lists the events and files that are not as the run left them.
func (s *Saved) Audit() (flaws []reporters.Error, err error) {
	note := func(code, message string) {
		if len(flaws) < mostFlaws {
			flaws = append(flaws, reporters.Error{Code: code, Message: message})
		}
	}
	var seals chain
	checked := map[[2]string]bool{}
	err = reporters.ReadEvents(io.NewSectionReader(s.events, 0, math.MaxInt64), func(event reporters.Event, line []byte) error {
		if err := seals.follow(event.Run, line); err != nil {
			note(CodeEvidenceAltered, err.Error())
		}
		for _, file := range event.Files() {
			if key := [2]string{file.Path, file.SHA256}; !checked[key] {
				checked[key] = true
				if _, err := s.Read(file); errors.Is(err, fs.ErrNotExist) {
					note(CodeEvidenceMissing, file.Path+" is missing")
				} else if err != nil {
					note(CodeEvidenceAltered, err.Error())
				}
			}
		}
		return nil
	})
	return flaws, s.placed(err)
}
