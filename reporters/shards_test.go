package reporters_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

var _ = DescribeTable("a shard left over from another run",
	func(first, second reporters.Suite, gap time.Duration, message string) {
		fold := reporters.NewFold()
		for i, suite := range []reporters.Suite{first, second} {
			fold.Add(reporters.Event{
				Type: reporters.RunStarted, Run: fmt.Sprint(i), Shard: fmt.Sprintf("%d/2", i+1), Time: time.Unix(0, 0).Add(time.Duration(i) * gap),
				Start: &reporters.Start{Suite: &suite},
			})
		}
		mismatch := ContainElement(And(HaveField("Code", reporters.CodeMismatchedShard), HaveField("Message", ContainSubstring(message))))
		if message == "" {
			mismatch = Not(mismatch)
		}
		Expect(fold.Report().Errors).To(mismatch)
	},
	Entry("is known by its pipeline", reporters.Suite{Batch: "41"}, reporters.Suite{Batch: "42"}, time.Minute, "different batches"),
	Entry("is known by the game's files", reporters.Suite{Build: "a"}, reporters.Suite{Build: "b"}, time.Minute, "played different builds"),
	Entry("is known by its age", reporters.Suite{Build: "a"}, reporters.Suite{Build: "a"}, 23*time.Hour, "different runs"),
	Entry("is assumed where nothing is known", reporters.Suite{}, reporters.Suite{}, time.Minute, "may have played different builds"),
	Entry("is not a job rerun the next day", reporters.Suite{Batch: "41"}, reporters.Suite{Batch: "41"}, 23*time.Hour, ""),
	Entry("is not one started a little later", reporters.Suite{Build: "a"}, reporters.Suite{Build: "a"}, time.Hour, ""),
)
