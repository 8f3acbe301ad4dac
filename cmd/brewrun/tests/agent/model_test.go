package agent_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
)

// mockModel speaks OpenAI's streamed chat completions on loopback. It is also
// the proxy for every other host, and refuses them all.
type mockModel struct {
	*httptest.Server
	// scripts hold the tool calls to make, by a phrase of the goal.
	scripts map[string][]act

	mu sync.Mutex
	// heard is the latest conversation under each phrase, and models what was asked to hold it.
	heard, models map[string]string
}

func newMockModel(scripts map[string][]act) *mockModel {
	model := &mockModel{scripts: scripts, heard: map[string]string{}, models: map[string]string{}}
	model.Server = httptest.NewServer(model)
	DeferCleanup(model.Close)
	return model
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Tools    []any
		Messages json.RawMessage
	}
	if r.URL.Host != "" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.Error(w, "offline", http.StatusForbidden)
		return
	}
	delta, finish := object{"content": "My turn is over."}, "stop"
	conversation := string(request.Messages)
	// Each call so far has an answer, so the answers say how far the script has come.
	done := strings.Count(conversation, `"role":"tool"`)
	for phrase, script := range m.scripts {
		if len(request.Tools) == 0 || !strings.Contains(conversation, phrase) {
			continue
		}
		m.mu.Lock()
		m.heard[phrase], m.models[phrase] = conversation, request.Model
		m.mu.Unlock()
		if done < len(script) {
			args, _ := json.Marshal(script[done].Args)
			function := object{"name": script[done].Text, "arguments": string(args)}
			delta, finish = object{"tool_calls": []object{{"index": 0, "id": fmt.Sprint("call_", done), "type": "function", "function": function}}}, "tool_calls"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []object{{"index": 0, "delta": delta}, {"index": 0, "delta": object{}, "finish_reason": finish}} {
		data, _ := json.Marshal(object{"id": "mock", "choices": []object{choice}})
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (m *mockModel) conversation(phrase string) (text, model string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard[phrase], m.models[phrase]
}

// openCodeEnv keeps OpenCode to this model and a home of its own. It sets no permissions: that is brewrun's job.
func (m *mockModel) openCodeEnv(home string) []string {
	config, _ := json.Marshal(object{
		"autoupdate": false, "share": "disabled", "snapshot": false, "experimental": object{"openTelemetry": false},
		"enabled_providers": []string{"mock"}, "model": "mock/small", "small_model": "mock/small",
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": m.URL + "/v1", "apiKey": "none"},
			"models": object{"small": object{"tool_call": true}, "large": object{"tool_call": true}},
		}},
	})
	env := []string{"HOME=" + home, "OPENCODE_CONFIG_CONTENT=" + string(config), "OPENCODE_PURE=1", "npm_config_offline=true", "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "npm_config_registry"} {
		env = append(env, name+"="+m.URL)
	}
	for _, kind := range []string{"CONFIG", "DATA", "CACHE", "STATE"} {
		env = append(env, "XDG_"+kind+"_HOME="+home+"/"+kind)
	}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE", "EXTERNAL_SKILLS", "SHARE"} {
		env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return env
}
