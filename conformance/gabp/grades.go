package gabp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance"
)

type results map[string]conformance.Result

// having lists the checks that ended in one of the statuses.
func (r results) having(ids []string, statuses ...conformance.Status) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(statuses, r[id].Status) })
}

func (r results) broken(id string) bool {
	return r[id].Status == conformance.Fail || r[id].Status == conformance.Warning
}

func ids(checks []check) (all []string) {
	for _, listed := range checks {
		all = append(all, listed.ID)
	}
	return all
}

// essentials are what no client can do without.
var essentials = []string{"frame.length", "frame.utf8-out", "env.base", "env.id-echo", "hello.ok", "cap.honest"}

func (o Options) grades(found map[string]conformance.Result) []string {
	r := results(found)
	withGABS := r.withGABS()
	if o.Stdio {
		withGABS = verdict("GABS", []string{"its transport"}, nil)
	}
	return []string{
		r.grade("strict GABP 1.1", ids(protocolChecks())),
		r.grade("playtest profile", ids(profileChecks())),
		r.withBrewrun(),
		withGABS,
	}
}

func (r results) grade(what string, ids []string) string {
	failed, skipped := r.having(ids, conformance.Fail), r.having(ids, conformance.Skip)
	counts := fmt.Sprintf("%d passed, %d failed, %d warned, %d skipped",
		len(r.having(ids, conformance.Pass)), len(failed), len(r.having(ids, conformance.Warning)), len(skipped))
	switch {
	case len(failed) > 0:
		return fmt.Sprintf("%s: fails %s (%s)", what, strings.Join(failed, ", "), counts)
	case len(skipped) == len(ids) && r.broken("hello.ok"):
		return what + ": not checked"
	case len(skipped) == len(ids):
		return what + ": not offered"
	}
	return fmt.Sprintf("%s: passes (%s)", what, counts)
}

func (r results) withBrewrun() string {
	blockers := r.having(slices.Concat(essentials, []string{"env.error-shape"}, ids(profileChecks())), conformance.Fail)
	var caveats []string
	switch {
	case r["tools.arguments"].Status == conformance.Skip:
		caveats = append(caveats, "no call was tried (--echo)")
	case r.broken("tools.arguments") && r.broken("tools.parameters"):
		blockers = append(blockers, "tools.arguments")
	case r.broken("tools.arguments"):
		caveats = append(caveats, `it needs tool_input = "parameters"`)
	}
	return verdict("brewrun", blockers, caveats)
}

func (r results) withGABS() string {
	blockers := slices.Concat(r.having(essentials, conformance.Fail),
		r.having([]string{"frame.no-type", "tools.parameters", "env.launch"}, conformance.Warning))
	var caveats []string
	if r["tools.parameters"].Status == conformance.Skip {
		caveats = append(caveats, "no call was tried (--echo)")
	}
	if r.broken("frame.utf8-in") {
		caveats = append(caveats, "text that is not ASCII breaks the connection")
	}
	return verdict("GABS", blockers, caveats)
}

func verdict(client string, blockers, caveats []string) string {
	switch {
	case len(blockers) > 0:
		return fmt.Sprintf("works with %s: no, because of %s", client, strings.Join(blockers, ", "))
	case len(caveats) > 0:
		return fmt.Sprintf("works with %s: yes, but %s", client, strings.Join(caveats, ", and "))
	}
	return fmt.Sprintf("works with %s: yes", client)
}
