package crew

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const stampPattern = `brewrun-kit version=(\d+) sha256=([0-9a-f]{16})`

var (
	anyStamp  = regexp.MustCompile(stampPattern)
	stampLine = regexp.MustCompile(`(?m)^# ` + stampPattern + `.*\n`)
)

func hashOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))[:16] }

func stampOf(content string) string {
	return fmt.Sprintf("brewrun-kit version=%d sha256=%s", Version, hashOf(content))
}

func stampComment(content string) string {
	return "# " + stampOf(content) + " (once you edit this, brewrun leaves it alone)\n"
}

// stateOf judges content that is there by the stamp that came with it.
func stateOf(found, stamp, wanted string) State {
	parts := anyStamp.FindStringSubmatch(stamp)
	switch {
	case found == wanted:
		return Current
	case parts == nil:
		return Foreign
	case parts[2] != hashOf(found):
		return Edited
	}
	if version, err := strconv.Atoi(parts[1]); err != nil || version > Version {
		return Newer
	}
	return Outdated
}

// managedFile is a whole document, stamped in its front matter.
type managedFile struct{ path, content string }

func (f managedFile) place() (file, entry string) { return f.path, "" }

func (f managedFile) revise(text string, exists bool, _ *manifest) (State, string, error) {
	stamped := strings.Replace(f.content, "\n", "\n"+stampComment(f.content), 1)
	if !exists {
		return Missing, stamped, nil
	}
	stamp := stampLine.FindString(text)
	return stateOf(strings.Replace(text, stamp, "", 1), stamp, f.content), stamped, nil
}
