package main

import "runtime/debug"

// manyScenarios is where a plan starts to outweigh the rest of a run's memory.
const manyScenarios = 2000

// collectEarly suits work that holds a large plan or report while events stream by. Go's default would double it.
func collectEarly() { debug.SetGCPercent(50) }
