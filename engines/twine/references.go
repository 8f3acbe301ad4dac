package twine

import (
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const quotedName = `\\?(?:"([^"\n\\]+)|'([^'\n\\]+))\\?["']`

var (
	bracketLink = engines.Pattern(`\[\[([^\[\]\n]+)\](?:\[[^\]\n]*\])?\]|\[[<>]?img\[[^\]\n]+\]\[([^\]\n]+)\]`)
	// Where a macro takes a label and then a passage, only a second string is the passage.
	macroLink = engines.Pattern(`(?i)(?:<<goto\s+|<<(?:link|button|click|choice)\s+(?:"[^"\n]*"|'[^'\n]*')\s+|` +
		`\((?:go-?to|redirect):\s*|\((?:link|click|mouseover|mouseout)(?:-reveal)?-?goto:\s*(?:(?:"[^"\n]*"|'[^'\n]*'|\?\w+)\s*,\s*)?|` +
		`\{link to:\s*|data-passage=|(?:story\.show|Engine\.play|state\.display|\bgo)\(\s*)` + quotedName)
	macroInclude = engines.Pattern(`(?i)(?:<<(?:include|display)\s+|\(display:\s*|\{embed passage(?: named)?:\s*|\bpassage:\s*|` +
		`(?:story\.render|story\.passage|Story\.get|tale\.get|renderToSelector)\(\s*(?:["'][#.][^"']*["']\s*,\s*)?)` + quotedName +
		`|<<(?:include|display)\s+\[\[([^\]\n]+)\]\]|<<(?:(?:include|display)\s+)?([^\s>"'$]+)(?:\s[^>\n]*)?>>`)
)

// references finds the passages that a source leads to and those that it includes.
// Targets that are computed cannot be known, and are left out.
func references(source, format string, exists map[string]bool) (links, includes []string) {
	seen := map[string]bool{}
	link := func(name string) {
		if !exists[name] {
			name = strings.TrimSpace(name)
		}
		computed := name == "" || strings.ContainsAny(name, "$(<{\"") || strings.Contains(name, "://") || name[0] == '_'
		if !seen[name] && (exists[name] || !computed) {
			seen[name] = true
			links = append(links, name)
		}
	}
	rest := source
	if strings.ContainsAny(source, `"'`) || strings.Contains(source, "<<include") || strings.Contains(source, "<<display") || format == "twine 1" {
		rest = macroInclude().ReplaceAllStringFunc(source, func(match string) string {
			groups := macroInclude().FindStringSubmatch(match)
			// Only Twine 1 includes a passage by writing its name as a macro.
			if groups[4] != "" && format != "twine 1" && !strings.HasPrefix(match, "<<include") && !strings.HasPrefix(match, "<<display") {
				return match
			}
			name := strings.Join(groups[1:], "")
			if !exists[name] {
				return match
			}
			includes = append(includes, name)
			return ""
		})
	}
	for _, groups := range bracketLink().FindAllStringSubmatch(rest, -1) {
		link(linkTarget(groups[1] + groups[2]))
	}
	if strings.ContainsAny(rest, `"'`) {
		for _, groups := range macroLink().FindAllStringSubmatch(rest, -1) {
			if name := groups[1] + groups[2]; exists[name] {
				link(name)
			}
		}
	}
	return links, includes
}

var comparison = engines.Pattern(`(?:\b(?:is(?: not|not)?|n?eq|contains)\s*|[=!]==?\s*|\.includes\(\s*|<<case\s+)(?:"([^"\n]{1,40})"|'([^'\n]{1,40})')`)

// comparedWords lists the texts that a source compares against, such as passwords.
func comparedWords(source string) (words []string) {
	if !strings.ContainsAny(source, `"'`) {
		return nil
	}
	for _, groups := range comparison().FindAllStringSubmatch(source, -1) {
		if word := groups[1] + groups[2]; !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func linkTarget(inside string) string {
	if i := strings.LastIndex(inside, "->"); i >= 0 {
		return inside[i+2:]
	}
	if target, _, found := strings.Cut(inside, "<-"); found {
		return target
	}
	return inside[strings.LastIndex(inside, "|")+1:]
}
