package agent

import (
	"os"
	"regexp"
	"strings"

	"github.com/brewrun/brewrun/reporters/mask"
)

// A shorter value, such as "true", is a setting.
const shortestCredential = 8

var (
	credentialName = regexp.MustCompile(`(?i)(^|_)(api_?key|key|token|secret|password)$`)
	// A name counts only where a value follows it, so "a secret door" is left alone.
	credentialKey = `(?i)(?:capability[ _-]?token|(?:access|refresh|auth)[_-]?token|api[_-]?key|authorization|password|secret(?:[_-]?(?:access[_-]?)?key)?)\\?["']?[ \t]*[:=]`
	credential    = regexp.MustCompile(`(` + credentialKey + `[ \t]*)(?:\\?"[^"]*"|'[^']*'|[^\s|>].*)|((?i)\bbearer )[\w.~+/=-]{16,}`)
	opensBlock    = regexp.MustCompile(credentialKey + `[ \t]*(?:[|>][+-]?)?\s*$`)
)

// concealCredentials masks the keys that the agent gets in its environment, since it could repeat them.
func concealCredentials(masker *mask.Masker, added map[string]string) {
	variables := os.Environ()
	for name, value := range added {
		variables = append(variables, name+"="+value)
	}
	for _, variable := range variables {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestCredential && credentialName.MatchString(name) {
			masker.Add(value)
		}
	}
}

// redactor hides values that are labelled as credentials, in text that comes a line at a time.
type redactor struct {
	// below is one more than the indent of a label whose value is on the lines under it, or else zero.
	below int
	// first means that none of those lines has come yet.
	first bool
}

func (r *redactor) lines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		body := strings.TrimRight(line, "\r\n")
		indent := len(body) - len(strings.TrimLeft(body, " \t"))
		switch {
		case indent == len(body):
			out.WriteString(line)
		case r.below > 0 && (r.first || indent >= r.below):
			out.WriteString(body[:indent] + mask.Hidden + line[len(body):])
			r.first = false
		default:
			if r.below, r.first = 0, opensBlock.MatchString(body); r.first {
				r.below = indent + 1
			}
			out.WriteString(credential.ReplaceAllString(body, "${1}${2}"+mask.Hidden) + line[len(body):])
		}
	}
	return out.String()
}

// redact hides the secrets that the run knows, and whatever is labelled as one.
func redact(masker *mask.Masker, text string) string { return new(redactor).lines(masker.Text(text)) }
