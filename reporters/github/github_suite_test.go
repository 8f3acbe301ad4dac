package github_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestGitHub(t *testing.T) { clitest.RunSuite(t, "github") }
