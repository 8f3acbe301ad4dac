package mask_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestMask(t *testing.T) { clitest.RunSuite(t, "mask") }
