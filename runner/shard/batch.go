package shard

import (
	"os"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/gamefiles"
)

// BatchVariables name a pipeline run. Each stays the same when one of its jobs is rerun.
var BatchVariables = []string{"BREWRUN_BATCH", "GITHUB_RUN_ID", "CI_PIPELINE_ID", "CIRCLE_WORKFLOW_WORKSPACE_ID", "BUILDKITE_BUILD_ID", "BUILD_BUILDID"}

// NewSuite notes what tells this run's shards from those of another: the pipeline's id, or else the games' files.
func NewSuite(setups ...*hcl.Setup) *reporters.Suite {
	for _, variable := range BatchVariables {
		if id := os.Getenv(variable); id != "" {
			return &reporters.Suite{Batch: id}
		}
	}
	return &reporters.Suite{Build: gamefiles.Digest(setups)}
}
