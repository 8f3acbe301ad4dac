package unitytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

type object = map[string]any

// Cut is one of the ways in which a reload ends a request.
type Cut func(http.ResponseWriter)

// Cuts are all of them, by name.
var Cuts = map[string]Cut{
	"a dropped connection": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
	"an empty 200":         func(http.ResponseWriter) {},
	"an empty 500":         func(w http.ResponseWriter) { w.WriteHeader(http.StatusInternalServerError) },
	"a null reference": func(w http.ResponseWriter) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, `{"ok":false,"error":"Object reference not set to an instance of an object"}`)
	},
	"half a body": func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, `{"ok":true,`)
	},
}

// Stock imitates a stock Gamebrew bridge, quirks included, over the same cellar as the console host.
// Set its fields before the first request, or inside Before.
type Stock struct {
	URL, Project string
	// Before runs ahead of a verb. If it returns a reply, that is sent instead.
	Before map[string]func(args map[string]any) (reply map[string]any)
	// CutShort names the verbs that run and then meet a reload.
	CutShort map[string]Cut

	Playing, Paused bool
	// Frame, if set, is what every picture is, as on the built-in render pipeline.
	Frame []byte
	// Fields are the scripts' fields, by type.
	Fields map[string]map[string]any

	server   *httptest.Server
	mu       sync.Mutex
	verbs    []string
	ring     []object
	x, z     float64
	yaw      float64
	walk     object
	testRun  object
	changing int
}

// NewStock starts one on a free port, in Edit Mode.
func NewStock(project string) *Stock {
	s := &Stock{Project: project, Before: map[string]func(object) object{}, CutShort: map[string]Cut{}, z: -8, Fields: map[string]object{
		"Inventory": {"health": 100, "items": []any{}}, "Chest": {"open": false, "holds": "Key"}, "Rigidbody": {}, "UnityEngine.Transform": {}, "Gamebrew.Bridge.BridgeLocomotor": {},
	}}
	s.server = httptest.NewServer(s)
	s.URL = s.server.URL
	return s
}

// Close stops it.
func (s *Stock) Close() { s.server.Close() }

// With changes it between requests.
func (s *Stock) With(change func(*Stock)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s)
}

// Verbs lists those that it has been sent.
func (s *Stock) Verbs() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.verbs)
}

// Log writes to the console twice, as Gamebrew records it.
func (s *Stock) Log(kind, message string) {
	line := object{"type": kind, "message": message}
	s.ring = append(s.ring, line, line)
	s.ring = s.ring[max(0, len(s.ring)-500):]
}

// Reload loses what a domain reload does.
func (s *Stock) Reload() { s.ring, s.walk, s.testRun = nil, nil, nil }

// OK is a successful reply.
func OK(data map[string]any) map[string]any { return object{"ok": true, "data": data} }

// Failed is a verb's failure.
func Failed(format string, args ...any) map[string]any {
	return object{"ok": false, "error": fmt.Sprintf(format, args...)}
}

func (s *Stock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Command string
		Args    any
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		_ = json.NewEncoder(w).Encode(Failed("%v", err))
		return
	}
	args, _ := request.Args.(object)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verbs = append(s.verbs, request.Command)
	var reply object
	if before := s.Before[request.Command]; before != nil {
		reply = before(args)
	}
	if reply == nil {
		reply = s.answer(request.Command, args)
	}
	if cut := s.CutShort[request.Command]; cut != nil {
		s.Reload()
		cut(w)
		return
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(reply)
}
