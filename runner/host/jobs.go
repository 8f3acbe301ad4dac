package host

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

const (
	// mostJobs is how many calls may be under way at once, and keptJobs how many answers wait to be fetched.
	mostJobs = 512
	keptJobs = 64
	// pageSize is the most text in one reply.
	pageSize      = 16 << 10
	progressEvery = 5 * time.Second
)

// job is a call under way, or its answer.
type job struct {
	id, tool string
	agent    *Agent
	table    *table
	began    time.Time
	cancel   context.CancelFunc
	// reply is set when done is closed.
	done  chan struct{}
	reply Reply
	// news holds the latest progress that nobody has passed on.
	news chan string

	mu     sync.Mutex
	status string
}

type jobs struct {
	mu      sync.Mutex
	running []*job
	kept    []*job
	closed  bool
	wait    sync.WaitGroup
}

func newJob(tool string) *job {
	return &job{id: "job-" + strings.ToLower(rand.Text()[:12]), tool: tool, began: time.Now(), cancel: func() {}, done: make(chan struct{}), news: make(chan string, 1)}
}

func (j *job) report(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status = text
	select {
	case <-j.news:
	default:
	}
	j.news <- text
}

func (j *job) describe() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.TrimSuffix(fmt.Sprintf("%s has run for %s: %s", j.tool, time.Since(j.began).Round(time.Second), j.status), ": ")
}

// start runs a call in the background, behind the agent's earlier calls on that game.
func (h *Host) start(c *call, tool string, prepared work) (*job, *engines.Error) {
	all := &h.jobs
	all.mu.Lock()
	defer all.mu.Unlock()
	switch {
	case all.closed:
		return nil, closing()
	case len(all.running) >= mostJobs:
		return nil, engines.Errorf(engines.CodeLease, "%d calls are already under way", mostJobs).WithHint("Wait for their answers.")
	}
	for _, other := range all.running {
		if prepared.urgent && c.known() && other.agent == c.Agent && other.table == c.table {
			other.cancel()
		}
	}
	j := newJob(tool)
	ctx, cancel := context.WithCancel(c.life)
	j.agent, j.table, j.cancel, c.progress = c.Agent, c.table, cancel, j.report
	before, ended := c.lineUp(prepared.ordered)
	all.running = append(all.running, j)
	all.wait.Go(func() {
		defer cancel()
		j.reply = c.finish(c.runAfter(ctx, before, prepared))
		all.mu.Lock()
		all.running = slices.DeleteFunc(all.running, func(other *job) bool { return other == j })
		all.mu.Unlock()
		close(j.done)
		<-before
		close(ended)
	})
	return j, nil
}

// lineUp returns what the call must wait for, and what it must close when it has ended.
func (c *call) lineUp(ordered bool) (before, ended chan struct{}) {
	ended = make(chan struct{})
	if ordered && c.known() {
		c.mu.Lock()
		held := c.stakeIn(c.table)
		before, held.last = held.last, ended
		c.mu.Unlock()
	}
	if before == nil {
		before = make(chan struct{})
		close(before)
	}
	return before, ended
}

func (c *call) runAfter(ctx context.Context, before <-chan struct{}, prepared work) (reply Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = Failed(engines.Errorf(engines.CodeInternal, "brewrun failed: %v", cause).WithHint("This is a bug in brewrun."))
		}
	}()
	select {
	case <-before:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return Failed(runner.Interruption(ctx))
	}
	return prepared.run(ctx)
}

func (c *call) finish(reply Reply) Reply {
	if news := c.news(c.edition); news != "" && !strings.Contains(reply.Text, news) {
		c.note("%s", news)
		reply.Reloaded = true
	}
	for _, note := range c.notes {
		reply.Text = strings.TrimSpace(reply.Text) + "\nNote: " + note
	}
	return c.host.masked(reply)
}

// await answers for a job within the host's patience. A caller that goes away cancels it.
func (h *Host) await(ctx context.Context, j *job, progress func(string)) Reply {
	patience, remind := time.NewTimer(h.options.Patience), time.NewTicker(progressEvery)
	defer patience.Stop()
	defer remind.Stop()
	for {
		select {
		case <-j.done:
			return h.paged(j.reply)
		case <-ctx.Done():
			j.cancel()
			return Failed(runner.Interruption(ctx))
		case <-patience.C:
			h.jobs.keep(j)
			return h.masked(Reply{Job: j.id, Text: fmt.Sprintf("Not finished. %s\nCall job with id %q for its result.", steps.Sentence(j.describe()), j.id)})
		case <-j.news:
		case <-remind.C:
		}
		if progress != nil {
			progress(h.options.Mask.Text(j.describe()))
		}
	}
}

// paged keeps the rest of a long text to be fetched.
func (h *Host) paged(reply Reply) Reply {
	if len(reply.Text) <= pageSize {
		return reply
	}
	cut := pageSize
	for cut > pageSize-utf8.UTFMax && !utf8.RuneStart(reply.Text[cut]) {
		cut--
	}
	if line := strings.LastIndexByte(reply.Text[:cut], '\n'); line > pageSize/2 {
		cut = line + 1
	}
	rest := newJob("")
	rest.reply = Reply{Text: reply.Text[cut:]}
	close(rest.done)
	h.jobs.keep(rest)
	reply.More = rest.id
	reply.Text = reply.Text[:cut] + MoreNotice + fmt.Sprintf("%d more bytes: call job with id %q, or ask for less.]", len(rest.reply.Text), rest.id)
	return reply
}

// MoreNotice starts the notice that ends a reply with More.
const MoreNotice = "\n[Cut here; "

func (all *jobs) keep(j *job) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if !slices.Contains(all.kept, j) {
		all.kept = append(all.kept, j)
	}
	oldest := slices.IndexFunc(all.kept, func(old *job) bool { return old != j && !slices.Contains(all.running, old) })
	if len(all.kept) > keptJobs && oldest >= 0 {
		all.kept = slices.Delete(all.kept, oldest, oldest+1)
	}
}

func (all *jobs) close() {
	all.mu.Lock()
	all.closed = true
	for _, j := range all.running {
		j.cancel()
	}
	all.mu.Unlock()
	all.wait.Wait()
}

type jobArgs struct {
	ID     string `json:"id"`
	Cancel bool   `json:"cancel,omitempty" doc:"Stop the work."`
}

var jobTool = ownTool{name: "job", doc: "Wait for a call that was not finished, or get the rest of an answer that was cut.", fields: fieldsOf[jobArgs](), offered: always}

func (c *call) findJob() (*job, *engines.Error) {
	c.take("lease")
	var args jobArgs
	if failure := c.decode(&args); failure != nil {
		return nil, failure
	}
	all := &c.host.jobs
	all.mu.Lock()
	defer all.mu.Unlock()
	at := slices.IndexFunc(all.kept, func(j *job) bool { return j.id == args.ID })
	if at < 0 {
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no job %q", args.ID).WithHint("The last %d answers are kept.", keptJobs)
	}
	if args.Cancel {
		all.kept[at].cancel()
	}
	return all.kept[at], nil
}
