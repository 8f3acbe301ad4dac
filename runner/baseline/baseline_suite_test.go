package baseline_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestBaseline(t *testing.T) { clitest.RunSuite(t, "baseline") }
