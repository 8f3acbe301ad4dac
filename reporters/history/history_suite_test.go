package history_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestHistory(t *testing.T) { clitest.RunSuite(t, "history") }
