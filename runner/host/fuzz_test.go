package host

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/hcl"
)

// A path that an agent may use stays in the campaign's folder, and names nothing hidden there.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"save.txt", "../x", "a/../../x", "/", ".env", "a/.git/x", "c.HCL"} {
		f.Add(seed)
	}
	home := f.TempDir()
	c := &call{Agent: &Agent{host: newHost(Options{Load: hcl.Options{Dir: home}})}}
	f.Fuzz(func(t *testing.T, written string) {
		path, err := c.stepDecoder().Path(written)
		if inner, inside := strings.CutPrefix(path, home); err == nil && (!inside || strings.Contains(filepath.ToSlash(inner), "/.")) {
			t.Fatalf("%q is taken as %q", written, path)
		}
	})
}

// The pages of a long answer are bounded, and add up to it.
func FuzzPages(f *testing.F) {
	f.Add("é line\n", uint16(5000))
	f.Add("\xff", uint16(40000))
	f.Fuzz(func(t *testing.T, part string, times uint16) {
		whole, h := strings.Repeat(part[:min(len(part), 20)], int(times)), newHost(Options{})
		var read strings.Builder
		for page := h.paged(Reply{Text: whole}); ; page = h.paged(h.jobs.kept[len(h.jobs.kept)-1].reply) {
			if page.More == "" {
				read.WriteString(page.Text)
				break
			}
			size := strings.LastIndex(page.Text, MoreNotice)
			if size == 0 || size > pageSize {
				t.Fatalf("a page of %d bytes", size)
			}
			read.WriteString(page.Text[:size])
		}
		if read.String() != whole {
			t.Fatal("the pages differ from the answer")
		}
	})
}
