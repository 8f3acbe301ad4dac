package console_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestConsole(t *testing.T) { clitest.RunSuite(t, "console") }
