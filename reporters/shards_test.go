package reporters_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

var _ = DescribeTable("a shard left over from another run",
	func(first, second string, gap time.Duration, refused bool) {
		fold := reporters.NewFold()
		for i, batch := range []string{first, second} {
			fold.Add(reporters.Event{
				Type: reporters.RunStarted, Run: fmt.Sprint(i), Shard: fmt.Sprintf("%d/2", i+1), Time: time.Unix(0, 0).Add(time.Duration(i) * gap),
				Start: &reporters.Start{Suite: &reporters.Suite{Fingerprint: "same", Batch: batch}},
			})
		}
		mismatch := ContainElement(HaveField("Code", reporters.CodeMismatchedShard))
		if !refused {
			mismatch = Not(mismatch)
		}
		Expect(fold.Report().Errors).To(mismatch)
	},
	Entry("is known by its pipeline", "41", "42", time.Minute, true),
	Entry("is known by its age", "", "", 23*time.Hour, true),
	Entry("is not a job rerun the next day", "41", "41", 23*time.Hour, false),
	Entry("is not one started a little later", "", "", time.Hour, false),
)
