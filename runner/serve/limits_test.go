package serve_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

var _ = Describe("a host's limits", func() {
	It("refuse one name too many, but never an agent that leaves when it is done", func() {
		r := newRig(rigOptions{})
		for i := range 1024 {
			status, _ := send("POST", fmt.Sprint(r.url, "/api/call/job?name=", i), "", "Authorization", "Bearer "+token)
			Expect(status).To(Equal(http.StatusOK))
		}
		Expect(r.tester("stranger").do("observe", nil)).To(fail(engines.CodeLease, "1024 different names"))
		joined := r.tester("joined")
		joined.connect()
		Expect(joined.do("observe", nil)).To(say("Hall"))
	})

	It("end the oldest of the sessions that clients have abandoned", func() {
		r := newRig(rigOptions{})
		post := func(session, body string) *http.Response {
			request := must(http.NewRequestWithContext(context.Background(), "POST", r.url+"/mcp", strings.NewReader(body)))
			request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Session-Id": {session}}
			response := must(bearer{}.RoundTrip(request))
			Expect(response.Body.Close()).To(Succeed())
			return response
		}
		var sessions []string
		for range 257 {
			opened := post("", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"spec","version":"1"}}}`)
			sessions = append(sessions, opened.Header.Get("Mcp-Session-Id"))
		}
		const ping = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
		Eventually(post).WithArguments(sessions[0], ping).Should(HaveHTTPStatus(http.StatusNotFound))
		Expect(post(sessions[1], ping)).To(HaveHTTPStatus(http.StatusOK))
	})

	It("refuse arguments that are nested too deep", func() {
		r := newRig(rigOptions{})
		_, answer := send("POST", r.url+"/api/call/choose", `{"args":`+strings.Repeat("[", 1<<20), "Authorization", "Bearer "+token)
		Expect(answer).To(ContainSubstring("depth"))
	})
})
