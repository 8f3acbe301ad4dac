package unreal

import (
	"strings"
	"testing"
)

func FuzzLogLine(f *testing.F) {
	f.Add("[12.500] ", "Accessed None\nin BP_Trap")
	f.Add("[2026.04.17-10.00.00:000][  7]", "LogMcp: Log: \xff")
	f.Fuzz(func(t *testing.T, stamp, message string) {
		var s Session
		s.log(stamp + message)
		if strings.Contains(stamp, "]") {
			return
		}
		s.journal.Take()
		s.log("[" + stamp + "] LogTemp: Error: " + message)
		if faults := s.journal.Take(); len(faults) != 1 || faults[0].Note {
			t.Fatalf("an error gave the faults %+v", faults)
		}
	})
}
