package output_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestOutput(t *testing.T) { clitest.RunSuite(t, "output") }
