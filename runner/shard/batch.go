package shard

// Each stays the same when one job of a pipeline is rerun.
var batchVariables = []string{"BREWRUN_BATCH", "GITHUB_RUN_ID", "CI_PIPELINE_ID", "CIRCLE_WORKFLOW_WORKSPACE_ID", "BUILDKITE_BUILD_ID", "BUILD_BUILDID"}

// Batch names the pipeline run that this shard is part of, or returns nothing.
func Batch(getenv func(string) string) string {
	for _, variable := range batchVariables {
		if id := getenv(variable); id != "" {
			return id
		}
	}
	return ""
}
