package bridge

import (
	"encoding/json"
	"errors"
	"testing"
)

func FuzzReply(f *testing.F) {
	for _, seed := range []string{"", `{"ok":true,"data":{}}`, `{"ok":false,"error":"not found: A"}`, `{"ok":false,"code":"reloading"}`, `{"ok":false,"retryable":true}`} {
		f.Add(200, []byte(seed))
	}
	f.Fuzz(func(t *testing.T, status int, body []byte) {
		var said struct {
			OK   any
			Code any
		}
		_ = json.Unmarshal(body, &said)
		reply, err := Response{status, body}.envelope()
		if broken, ok := errors.AsType[*Break](err); ok && !broken.MayHaveRun && said.Code != "reloading" {
			t.Fatalf("%q would have an action sent again", body)
		}
		if err == nil && (said.OK != *reply.OK || refusal("verb", reply).Code == "") {
			t.Fatalf("%q was read as %+v", body, reply)
		}
	})
}
