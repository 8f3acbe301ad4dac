package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/github"
)

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// githubSink tells GitHub of a live run once it has finished.
type githubSink struct{ app *app }

func (s githubSink) Emit(event reporters.Event) {
	if event.End != nil {
		s.app.tellGitHub(event.End.Report)
	}
}

// tellGitHub annotates the job and adds to its summary, when there is one. It never changes the verdict.
func (a *app) tellGitHub(report *reporters.Report) {
	// A shard's problems are told once, by the merge.
	if report.Shard != "" || !onGitHub() {
		return
	}
	within, _ := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute(".")[0])
	// GitHub reads commands on both streams, and stdout may be carrying MCP.
	err := github.Annotate(a.stderr, report, filepath.ToSlash(within))
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && err == nil {
		var summary *os.File
		if summary, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644); err == nil {
			err = errors.Join(github.Summarise(summary, report), summary.Close())
		}
	}
	if err != nil {
		a.say(a.stderr, fmt.Sprintf("brewrun: cannot write for GitHub: %v\n", err))
	}
}
