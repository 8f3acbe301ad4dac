package nightly_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

var _ = It("sends spans only with --otel, and keeps its verdict when the collector refuses them", func() {
	var mu sync.Mutex
	spans, reply := map[string]*traces.Span{}, http.StatusOK
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var data traces.TracesData
		addressed := r.URL.Path == "/v1/traces" && r.Header.Get("Authorization") == "Bearer a,b"
		if body, err := io.ReadAll(r.Body); err == nil && addressed && proto.Unmarshal(body, &data) == nil {
			for _, span := range data.ResourceSpans[0].ScopeSpans[0].Spans {
				spans[span.Name] = span
			}
		}
		w.WriteHeader(reply)
	}))
	defer collector.Close()
	locked := func(check func()) {
		mu.Lock()
		defer mu.Unlock()
		check()
	}
	const parent = "0af7651916cd43dd8448eb211c80319c"
	project := newCellar(errands)
	project.Env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, "OTEL_EXPORTER_OTLP_HEADERS=x=1, Authorization=Bearer%20a%2Cb", "TRACEPARENT=00-" + parent + "-b7ad6b7169203331-01"}
	project.Write("bug", "blocked-path")

	project.Expect(0, "c.hcl", "--run", "look")
	locked(func() { Expect(spans).To(BeEmpty()) })

	project.Expect(1, "c.hcl", "--run", "chest$", "--otel")
	locked(func() {
		Expect(spans).To(HaveLen(4))
		Expect(hex.EncodeToString(spans["c"].TraceId)).To(Equal(parent))
		Expect(spans["reach the chest"].ParentSpanId).To(Equal(spans["c"].SpanId))
		Expect(spans["navTo"].ParentSpanId).To(Equal(spans["reach the chest"].SpanId))
		Expect(spans["navTo"].Status.Code).To(Equal(traces.Status_STATUS_CODE_ERROR))
		Expect(spans["start"].Status.Code).To(Equal(traces.Status_STATUS_CODE_UNSET))
		reply = http.StatusForbidden
	})

	Expect(project.Expect(0, "c.hcl", "--run", "look", "--otel").Stderr).To(ContainSubstring("cannot send spans"))
})
