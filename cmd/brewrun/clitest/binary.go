package clitest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/reporters"
)

// Patience is how long a spec waits for an event. Only a failing spec waits it out.
const Patience = 2 * time.Minute

// RunSuite runs a package's specs.
func RunSuite(t *testing.T, name string) {
	gomega.RegisterFailHandler(ginkgo.Fail)
	gomega.SetDefaultEventuallyTimeout(Patience)
	// Leases and claims must not meet those of another suite, or the user's.
	t.Setenv("BREWRUN_STATE", t.TempDir())
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	// On a GitHub runner, brewrun would otherwise annotate the job with the failures that specs provoke.
	t.Setenv("GITHUB_ACTIONS", "")
	ginkgo.RunSpecs(t, name)
}

var build = sync.OnceValues(func() (string, error) {
	if binary := os.Getenv("BREWRUN_BINARY"); binary != "" {
		return binary, nil
	}
	dir := filepath.Join(Root(), "bin", "test")
	cmd := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./cmd/brewrun")
	cmd.Dir, cmd.Stderr = Root(), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(dir, "brewrun"))
})

// Binary is the brewrun under test: $BREWRUN_BINARY, or else a fresh build.
func Binary() string {
	ginkgo.GinkgoHelper()
	binary, err := build()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return binary
}

// Project is a folder that a user works in.
type Project struct {
	Dir string
	// Env is added to the environment of its commands.
	Env []string
}

// NewProject makes a folder that lasts for the spec, holding these files by relative path.
func NewProject(files map[string]string) *Project {
	ginkgo.GinkgoHelper()
	project := &Project{Dir: ginkgo.GinkgoT().TempDir()}
	for name, text := range files {
		project.Write(name, text)
	}
	return project
}

// Path is a file's absolute path.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Write writes a file.
func (p *Project) Write(name, text string) {
	ginkgo.GinkgoHelper()
	gomega.Expect(os.MkdirAll(filepath.Dir(p.Path(name)), 0o755)).To(gomega.Succeed())
	gomega.Expect(os.WriteFile(p.Path(name), []byte(text), 0o644)).To(gomega.Succeed())
}

// Read reads a file.
func (p *Project) Read(name string) string {
	ginkgo.GinkgoHelper()
	data, err := os.ReadFile(p.Path(name))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return string(data)
}

// Command prepares brewrun to run in the folder.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(), args...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Env...)
	return cmd
}

// Start starts brewrun, and kills it after the spec if it is still running.
func (p *Project) Start(args ...string) *gexec.Session {
	ginkgo.GinkgoHelper()
	session, err := gexec.Start(p.Command(args...), ginkgo.GinkgoWriter, ginkgo.GinkgoWriter)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(func() { session.Kill().Wait(Patience) })
	return session
}

// Result is a finished command.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Output is everything that it printed.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Finish waits for a started command.
func Finish(session *gexec.Session) Result {
	ginkgo.GinkgoHelper()
	select {
	case <-session.Exited:
	case <-time.After(Patience):
		ginkgo.Fail("brewrun did not exit")
	}
	result := Result{session.ExitCode(), string(session.Out.Contents()), string(session.Err.Contents())}
	gomega.Expect(result.Stderr).NotTo(gomega.ContainSubstring("DATA RACE"))
	return result
}

// Run runs brewrun to its end.
func (p *Project) Run(args ...string) Result {
	ginkgo.GinkgoHelper()
	return Finish(p.Start(args...))
}

// Expect runs brewrun, and fails the spec unless it exits with the code.
func (p *Project) Expect(code int, args ...string) Result {
	ginkgo.GinkgoHelper()
	result := p.Run(args...)
	gomega.Expect(result.Code).To(gomega.Equal(code), "brewrun %q printed:\n%s", args, result.Output())
	return result
}

// Report reads report.json from the default output folder.
func (p *Project) Report() reporters.Report {
	ginkgo.GinkgoHelper()
	return p.ReportIn("brewrun-out")
}

// ReportIn reads report.json from an output folder.
func (p *Project) ReportIn(dir string) (report reporters.Report) {
	ginkgo.GinkgoHelper()
	gomega.Expect(json.Unmarshal([]byte(p.Read(dir+"/report.json")), &report)).To(gomega.Succeed())
	return report
}
