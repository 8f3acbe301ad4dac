// Package agent hands a game to a coding agent over the Agent Client Protocol, and keeps what it did.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// Args is what the step takes.
type Args struct {
	Goal        string            `json:"goal" doc:"What the agent is to try or judge."`
	Command     []string          `json:"command,omitempty" doc:"An ACP agent installed outside the project, and its arguments. The default is OpenCode."`
	Role        string            `json:"role,omitempty" doc:"A lease block, or a role of the crew: orchestrator, playtester, visual-reviewer or qa-release. The default is the enclosing window, or else the read and play steps."`
	Budget      Budget            `json:"budget,omitzero" doc:"A time, a count of tool calls, or both. The default is \"10m, 200 calls\". Going past it is an error."`
	Permissions string            `json:"permissions,omitempty" enum:"ask,tools,all" doc:"What it may use besides brewrun's tools: what a person at the terminal allows (ask, the default), nothing (tools), or anything (all)."`
	Model       string            `json:"model,omitempty" doc:"One of the agent's models."`
	Mode        string            `json:"mode,omitempty" doc:"One of the agent's modes."`
	Thinking    string            `json:"thinking,omitempty" doc:"One of the agent's thought levels."`
	Env         map[string]string `json:"env,omitempty" doc:"Added to the agent's environment."`
	Context     *bool             `json:"context,omitempty" doc:"With false, the prompt leaves out where the game stands."`
}

// Describe is its part of the step's summary.
func (a Args) Describe() string {
	return strings.TrimSpace(a.Role + " " + steps.Quote(reporters.OneLine(a.Goal)))
}

// Check finds what can be known before the run.
func (a Args) Check() error {
	if strings.TrimSpace(a.Goal) == "" {
		return engines.Invalid("goal", "The goal cannot be empty.")
	}
	if a.Command != nil && (len(a.Command) == 0 || a.Command[0] == "") {
		return engines.Invalid("command", `The command needs a program, as in ["opencode", "acp"].`)
	}
	return nil
}

// Result is what an agent's turn came to.
type Result struct {
	Agent    string   `json:"agent" doc:"The agent's own name and version."`
	Summary  string   `json:"summary" doc:"Its last message, which proves nothing."`
	Calls    int      `json:"calls" doc:"The calls that it made of brewrun's tools."`
	Refused  []string `json:"refused" doc:"What it tried and was not allowed."`
	Findings []string `json:"findings" doc:"The titles of its findings."`
}

// CodeFindings is the step's failure when the agent has reported a bug.
const CodeFindings engines.Code = "agent-findings"

// Step returns the agent step. person is nil when nobody can be asked for permission.
func Step(person Person) *steps.Def {
	return steps.Define(steps.Spec{
		Name: "agent",
		Doc: "Hand the game to a coding agent for one turn. Its findings are replayed, and any but info fail the step. " +
			"The scenario passes only on a verdict: a finding of the agent's, or an assert that follows.",
		Class:   steps.Play,
		Timeout: 24 * time.Hour,
		Drives:  true,
	}, func(ctx context.Context, env *steps.Env, args Args) (Result, error) {
		return play(ctx, env, args, person)
	})
}

const (
	defaultTime  = 10 * time.Minute
	defaultCalls = 200
)

// Budget bounds an agent's turn. A zero part is the default.
type Budget struct {
	Time  time.Duration
	Calls int
}

func (b Budget) filled() Budget {
	return Budget{Time: cmp.Or(b.Time, defaultTime), Calls: cmp.Or(b.Calls, defaultCalls)}
}

// MarshalText implements encoding.TextMarshaler.
func (b Budget) MarshalText() ([]byte, error) {
	b = b.filled()
	return fmt.Appendf(nil, "%s, %s", b.Time, reporters.Count(b.Calls, "call")), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Budget) UnmarshalText(text []byte) error {
	*b = Budget{}
	for part := range strings.SplitSeq(string(text), ",") {
		part = strings.TrimSpace(part)
		number, unit, _ := strings.Cut(part, " ")
		count, _ := strconv.Atoi(number)
		limit, _ := time.ParseDuration(part)
		switch {
		case count > 0 && b.Calls == 0 && strings.TrimSuffix(unit, "s") == "call":
			b.Calls = count
		case limit > 0 && b.Time == 0:
			b.Time = limit
		default:
			return fmt.Errorf(`%q is not a budget such as "5m", "50 calls" or "5m, 50 calls"`, text)
		}
	}
	return nil
}
