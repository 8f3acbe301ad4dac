package gabp

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const maxTokenFile = 64 << 20

func (c *Config) readToken() (string, error) {
	if c.TokenFile == "" {
		return string(c.Token), nil
	}
	data, err := engines.ReadText(string(c.TokenFile), maxTokenFile)
	if err != nil {
		return "", engines.Errorf(engines.CodeUnreachable, "cannot read token_file: %w", err)
	}
	pattern, err := regexp.Compile(cmp.Or(c.TokenPattern, `\A\s*(\S+)\s*\z`))
	if err != nil {
		return "", err
	}
	matches := pattern.FindAllSubmatch(data, -1)
	if len(matches) == 0 {
		return "", engines.Errorf(engines.CodeUnreachable, "there is no token in %s", c.TokenFile).
			WithHint("The file must hold only the token, or a line that token_pattern matches.")
	}
	return strings.TrimSpace(string(matches[len(matches)-1][1])), nil
}
