package junit_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestJUnit(t *testing.T) { clitest.RunSuite(t, "junit") }
