package twine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
)

func TestTwine(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Twine")
}

var shared = New().(*engine)

var _ = AfterSuite(func() { Expect(shared.Close()).To(Succeed()) })

// folder writes files into a new folder, whose name is as awkward as a real one.
func folder(files map[string]string) string {
	GinkgoHelper()
	dir := filepath.Join(GinkgoT().TempDir(), "mon récit #1")
	for name, content := range files {
		path := filepath.Join(dir, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(content), 0o644)).To(Succeed())
	}
	return dir
}

func configFor(path string) *Config {
	config := shared.NewConfig().(*Config)
	config.Path = engines.Path(path)
	return config
}

func pageConfig(html string) *Config {
	GinkgoHelper()
	return configFor(folder(map[string]string{"index.html": "<!doctype html><body>" + html}))
}

func republish(config *Config, page string) {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(string(config.Path), "index.html"), []byte(page), 0o644)).To(Succeed())
}

func storyConfig(format, source string) *Config {
	GinkgoHelper()
	config := configFor(folder(map[string]string{storyName: ""}))
	publish(config, format, source)
	return config
}

const storyName = "l'histoire 100%.html"

// publish replaces a game's story, which spares the new tab that another game would need.
func publish(config *Config, format, source string) {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(string(config.Path), storyName), []byte(clitest.Story(format, source)), 0o644)).To(Succeed())
}

// player drives a session as the steps do.
type player struct {
	*session
	ctx context.Context
}

func needBrowser() {
	GinkgoHelper()
	if _, err := findBrowser(""); err != nil {
		clitest.NotInstalled("chromium")
	}
}

func open(config *Config) player {
	GinkgoHelper()
	needBrowser()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	DeferCleanup(cancel)
	Expect(config.Check(false)).To(Succeed())
	opened, err := config.Open(ctx, engines.Start{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() error { return opened.Close(ctx) })
	return player{opened.(*session), ctx}
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func (p player) view() engines.View    { GinkgoHelper(); return must(p.Observe(p.ctx)) }
func (p player) state() map[string]any { GinkgoHelper(); return must(p.State(p.ctx, nil)) }
func (p player) save() engines.Snapshot {
	GinkgoHelper()
	return must(p.Save(p.ctx))
}

func (p player) load(saved engines.Snapshot) {
	GinkgoHelper()
	Expect(p.Load(p.ctx, saved)).To(Succeed())
}

func (p player) choice(label string) engines.Choice {
	GinkgoHelper()
	choices := p.view().Choices
	Expect(choices).To(ContainElement(HaveField("Label", label)), "at %q: %s", p.view().Location, p.view().Text)
	return choices[slices.IndexFunc(choices, func(c engines.Choice) bool { return c.Label == label })]
}

func (p player) choose(labels ...string) {
	GinkgoHelper()
	for _, label := range labels {
		Expect(p.Choose(p.ctx, p.choice(label), nil)).To(Succeed())
	}
}

func (p player) advance(span time.Duration) {
	GinkgoHelper()
	Expect(p.Advance(p.ctx, engines.Span{Duration: engines.Duration(span)})).To(Succeed())
}

func (p player) faults() []engines.Fault { GinkgoHelper(); return must(p.Faults(p.ctx)) }

func (p player) failures() []engines.Fault {
	GinkgoHelper()
	return slices.DeleteFunc(p.faults(), func(fault engines.Fault) bool { return fault.Note })
}

// loadedAt tells one loading of the page from another.
func (p player) loadedAt() string {
	GinkgoHelper()
	return string(must(send(p.ctx, p.tab.Load(), runtime.Evaluate, runtime.EvaluateParams{Expression: "performance.timeOrigin"})).Result.Value)
}

func beFault(code engines.Code, location, text string) OmegaMatcher {
	return And(HaveField("Code", code), HaveField("Location", location), HaveField("Message", ContainSubstring(text)))
}

func beError(code engines.Code, text string) OmegaMatcher {
	return And(HaveField("Code", code), HaveField("Message", ContainSubstring(text)))
}
