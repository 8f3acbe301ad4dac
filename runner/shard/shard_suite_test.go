package shard_test

import (
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestShard(t *testing.T) { clitest.RunSuite(t, "shard") }
