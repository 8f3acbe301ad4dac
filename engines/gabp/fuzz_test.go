package gabp

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
)

func FuzzAttention(f *testing.F) {
	f.Add([]byte(`{"attentionId":"a","severity":"warning","latestSequence":1}`), []byte(`{"attentionId":"a","blocking":true,"severity":"info"}`))
	f.Add([]byte(`{"attentionId":"a","severity":"error"}`),
		[]byte(`{"attentionId":"a","severity":"error","latestSequence":2,"totalUrgentEntries":3,"sample":[{"level":"info","message":"m","latestSequence":2}]}`))
	f.Add([]byte(`null`), []byte(`{"blocking":"yes"}`))
	f.Fuzz(func(t *testing.T, earlier, later []byte) {
		var book ledger
		first, second := parseItem(earlier), parseItem(later)
		book.enter(first)
		book.take()
		book.enter(second)
		faults, _ := book.take()
		isNews := second.ID != first.ID || !first.urgent() || second.LatestSequence > max(0, first.LatestSequence)
		if fails := slices.ContainsFunc(faults, func(fault engines.Fault) bool { return !fault.Note }); second.urgent() && isNews && !fails {
			t.Fatalf("a new error fails nothing: %v", faults)
		}
		book.enter(second)
		if again, _ := book.take(); again != nil {
			t.Fatalf("an item is reported twice: %v", again)
		}
	})
}

func FuzzToolDescriptor(f *testing.F) {
	f.Add([]byte(`{"inputSchema":{"required":["n"],"properties":{"n":{"anyOf":[{"type":"string","nullable":true,"pattern":"(?!x)"},{"$ref":"#"}]}}}}`), []byte(`{"n":null}`))
	f.Add([]byte(`{"parameters":[{"name":"n","type":"Int32","required":true}]}`), []byte(`{"m":1}`))
	f.Fuzz(func(t *testing.T, descriptor, given []byte) {
		var listed tool
		if json.Unmarshal(descriptor, &listed) != nil {
			return
		}
		args := object(given)
		if checker, err := listed.compile(); err != nil || checker.Check(args) != nil {
			return
		}
		required, _ := listed.input()["required"].([]any)
		for _, name := range required {
			if name, isText := name.(string); isText {
				if _, has := args[name]; !has {
					t.Fatalf("a call without %q would be sent", name)
				}
			}
		}
	})
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"127.0.0.1:5174", "[::1]:1", "localhost:80", "unix:/tmp/a", `\\.\pipe\a`, "game.example:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := client.ParseAddress(text)
		if err != nil || address.Pipe {
			return
		}
		host := strings.Trim(address.Name[:strings.LastIndexByte(address.Name, ':')], "[]")
		if ip, err := netip.ParseAddr(host); err != nil || !ip.Unmap().IsLoopback() {
			t.Fatalf("%q would take the token off this machine", text)
		}
	})
}
