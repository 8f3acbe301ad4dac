package docs_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
)

// findSample looks for a JSON sample among the values in a file that the page's commands wrote.
func (r *reader) findSample(text, pattern string) {
	var sample any
	Expect(json.Unmarshal([]byte(text), &sample)).To(Succeed())
	files := must(filepath.Glob(r.Path(pattern)))
	Expect(files).To(HaveLen(1))
	written := r.Read(must(filepath.Rel(r.Dir, files[0])))
	var values []any
	for decoder := json.NewDecoder(strings.NewReader(written)); decoder.More(); {
		var value any
		Expect(decoder.Decode(&value)).To(Succeed())
		values = append(values, value)
	}
	Expect(abridges([]any{sample}, values)).To(BeTrue(), "%s holds no such value:\n%s", pattern, written)
}

// abridges reports whether a sample is a value with some fields and items left out. Any duration will do.
func abridges(sample, value any) bool {
	switch sample := sample.(type) {
	case map[string]any:
		fields, ok := value.(map[string]any)
		for name, field := range sample {
			actual, present := fields[name]
			ok = ok && present && (name == "duration_ms" || abridges(field, actual))
		}
		return ok
	case []any:
		items, ok := value.([]any)
		for _, item := range sample {
			ok = ok && slices.ContainsFunc(items, func(actual any) bool { return abridges(item, actual) })
		}
		return ok
	case string:
		text, ok := value.(string)
		return ok && regexp.MustCompile("^"+wildcards(sample)+"$").MatchString(text)
	}
	return sample == value
}
