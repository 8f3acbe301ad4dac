package html_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestPage(t *testing.T) { clitest.RunSuite(t, "html") }
