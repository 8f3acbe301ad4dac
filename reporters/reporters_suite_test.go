package reporters_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestReporters(t *testing.T) { clitest.RunSuite(t, "reporters") }
