package agent

import (
	"os"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters/mask"
)

// A shorter value, such as "off", is a setting, as true and false are.
const shortestCredential = 4

var (
	credentialName = engines.Pattern(`(?i)(^|_)(api_?key|key|token|secret|password)$`)
	// A name counts only where a value follows it, so "a secret door" is left alone.
	credentialKey = `(?i)(?:capability[ _-]?token|(?:access|refresh|auth)[_-]?token|api[_-]?key|authorization|password|secret(?:[_-]?(?:access[_-]?)?key)?)\\?["']?[ \t]*[:=]`
	credential    = engines.Pattern(`(` + credentialKey + `[ \t]*)(?:\\?"[^"]*"|'[^']*'|[^\s|>].*)|((?i)bearer )[\w.~+/=-]{16,}`)
	opensBlock    = engines.Pattern(credentialKey + `[ \t]*(?:[|>][+-]?)?\s*$`)
)

// concealCredentials masks the keys that the agent gets in its environment, since it could repeat them.
func concealCredentials(masker *mask.Masker, added map[string]string) {
	variables := os.Environ()
	for name, value := range added {
		variables = append(variables, name+"="+value)
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if _, notSwitch := strconv.ParseBool(value); notSwitch != nil && len(value) >= shortestCredential && credentialName().MatchString(name) {
			masker.Add(value)
		}
	}
}

const (
	// sequel stands for what may yet follow on an unfinished line.
	sequel = "xxxxxxxxxxxxxxxx"
	// longestLabel is how much of such a line is remembered.
	longestLabel = 256
)

// redactor hides values that are labelled as credentials, in text that comes in pieces.
type redactor struct {
	// below is one more than the indent of a label whose value is on the lines under it, or else zero.
	below int
	// first means that none of those lines has come yet.
	first bool
	// begun is what was already passed on of the current line, and inValue means that it broke off in a value.
	begun   string
	inValue bool
}

func (r *redactor) lines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		piece := strings.TrimRight(line, "\r\n")
		out.WriteString(r.piece(piece, strings.HasSuffix(line, "\n")) + line[len(piece):])
	}
	return out.String()
}

// piece takes the next part of a line, which is its last if it ends it.
func (r *redactor) piece(text string, ends bool) string {
	from, line := len(r.begun), r.begun+text
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	var values [][2]int
	switch {
	case r.inValue:
		values = [][2]int{{from, len(line) + 1}}
	case indent == len(line):
	case r.below > 0 && (r.first || indent >= r.below):
		values, r.first = [][2]int{{indent, len(line) + 1}}, false
	case ends:
		if r.below, r.first = 0, opensBlock().MatchString(line); r.first {
			r.below = indent + 1
		}
		values = valuesIn(line)
	default:
		values = valuesIn(line + sequel)
	}
	var out strings.Builder
	r.begun, r.inValue = "", false
	for _, value := range values {
		if start, end := max(value[0], from), min(value[1], len(line)); start < end {
			out.WriteString(line[from:start] + mask.Hidden)
			from = end
		}
		r.inValue = !ends && value[0] < len(line) && value[1] > len(line)
	}
	if !ends {
		if r.begun = line; len(line) > longestLabel {
			r.begun = strings.TrimLeft(line[len(line)-longestLabel:], " \t")
		}
	}
	return out.String() + line[from:]
}

// valuesIn finds where each labelled value starts and ends.
func valuesIn(line string) (values [][2]int) {
	for _, match := range credential().FindAllStringSubmatchIndex(line, -1) {
		values = append(values, [2]int{max(match[3], match[5]), match[1]})
	}
	return values
}

// redact hides the secrets that the run knows, and whatever is labelled as one.
func redact(masker *mask.Masker, text string) string {
	return strings.TrimSuffix(new(redactor).lines(masker.Text(text)+"\n"), "\n")
}
