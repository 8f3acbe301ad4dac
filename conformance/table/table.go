// Package table turns a suite's checks into Ginkgo table entries.
package table

import (
	"github.com/onsi/ginkgo/v2"

	"github.com/brewrun/brewrun/conformance"
)

// Entries has an entry for each check, whose one parameter is the check:
//
//	DescribeTable("our bridge", func(ctx SpecContext, check conformance.Check[*Subject]) {
//		Expect(check.Judge(ctx, subject)).To(HaveField("Status", conformance.Pass))
//	}, table.Entries(checks))
func Entries[T any](checks []conformance.Check[T]) []ginkgo.TableEntry {
	entries := make([]ginkgo.TableEntry, len(checks))
	for i, check := range checks {
		entries[i] = ginkgo.Entry(check.Rule().Title(), check)
	}
	return entries
}
