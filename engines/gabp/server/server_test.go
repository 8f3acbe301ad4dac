package server_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func TestServer(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "server")
}

const id = "3b1f6c0e-52d7-4a8e-9c41-7e5d20aa6f13"

var token = strings.Repeat("5e", 32)

func request(method, params string) string {
	return `{"v":"gabp/1","id":"` + id + `","type":"request","method":"` + method + `","params":` + params + `}`
}

func hello(token string) string {
	return request("session/hello", `{"token":"`+token+`","bridgeVersion":"1","platform":"linux","launchId":"`+id+`"}`)
}

type visitor struct {
	conn   net.Conn
	frames *wire.Reader
}

func (v visitor) next() wire.Message {
	GinkgoHelper()
	frame, err := v.frames.Read()
	Expect(err).NotTo(HaveOccurred())
	message, err := wire.Decode(frame.Body)
	Expect(err).NotTo(HaveOccurred())
	return message
}

func (v visitor) send(body string) wire.Message {
	GinkgoHelper()
	Expect(v.conn.Write(wire.Framed([]byte(body)))).Error().NotTo(HaveOccurred())
	return v.next()
}

var _ = Describe("a bridge", func() {
	type count struct {
		N int `json:"n"`
	}
	var bridge *server.Server
	var client visitor
	visit := func() visitor {
		near, far := net.Pipe()
		DeferCleanup(near.Close)
		go bridge.ServeStream(context.Background(), far)
		return visitor{near, wire.NewReader(near, wire.MaxBody)}
	}

	BeforeEach(func() {
		bridge = server.New(server.Options{Token: token, Channels: []string{"game/tick"}})
		server.Handle(bridge, server.Tool{Name: "game/tick", Tags: []string{"clock"}}, func(_ context.Context, in count) (any, error) {
			bridge.Emit("game/tick", in)
			return in, nil
		})
		client = visit()
		Expect(client.send(hello(token)).Result).To(ContainSubstring("capabilities"))
	})

	It("serves only the connection that gave the token", func() {
		other := visit()
		Expect(other.send(hello(strings.Repeat("0", 64))).Error).To(HaveField("Code", wire.CodeAuthFailed))
		Expect(other.send(request("tools/list", "{}")).Error).To(HaveField("Code", wire.CodeAuthRequired))
	})

	DescribeTable("refuses", func(body string, code int) {
		Expect(client.send(body).Error).To(HaveField("Code", code))
	},
		Entry("broken JSON", `{"v":`, wire.CodeParse),
		Entry("another version", strings.Replace(request("tools/list", "{}"), "gabp/1", "gabp/2", 1), wire.CodeVersionMismatch),
		Entry("an id that is no UUID", strings.Replace(request("tools/list", "{}"), id, "7", 1), wire.CodeInvalidRequest),
		Entry("an extra key", request("tools/list", `{},"extra":1`), wire.CodeInvalidRequest),
		Entry("an unknown method", request("tools/nothing", "{}"), wire.CodeMethodNotFound),
		Entry("a hello with only a token", request("session/hello", `{"token":"`+token+`"}`), wire.CodeInvalidParams),
		Entry("channels as text", request("events/subscribe", `{"channels":"game/tick"}`), wire.CodeInvalidParams),
		Entry("a call with no name", request("tools/call", "{}"), wire.CodeInvalidParams),
		Entry("an unknown tool", request("tools/call", `{"name":"game/tock"}`), wire.CodeToolNotFound),
		Entry("a missing argument", request("tools/call", `{"name":"game/tick"}`), wire.CodeInvalidParams),
		Entry("a mistyped argument", request("tools/call", `{"name":"game/tick","arguments":{"n":1.5}}`), wire.CodeInvalidParams),
		Entry("an unknown resource", request("resources/read", `{"uri":"gabp://game/none"}`), wire.CodeResourceNotFound),
	)

	It("hangs up on a length that is no number", func() {
		Expect(io.WriteString(client.conn, "Content-Length: ten\r\n\r\n")).Error().NotTo(HaveOccurred())
		Expect(client.frames.Read()).Error().To(MatchError(io.EOF))
	})

	It("sends an event before the response that caused it, and only while subscribed", func() {
		tick := request("tools/call", `{"name":"game/tick","parameters":{"n":9007199254740993}}`)
		Expect(client.send(request("events/subscribe", `{"channels":["game/tick","no/such"]}`)).Result).To(MatchJSON(`{"subscribed":["game/tick"]}`))
		Expect(client.send(tick).Channel).To(Equal("game/tick"))
		Expect(string(client.next().Result)).To(Equal(`{"n":9007199254740993}`))
		client.send(request("events/unsubscribe", `{"channels":["game/tick"]}`))
		Expect(client.send(tick).Type).To(Equal(wire.TypeResponse))
	})

	It("filters tools, whose schemas are always objects", func() {
		Expect(client.send(request("tools/list", `{"filter":{"tags":["clock"],"namePattern":"game/*"}}`)).Result).To(ContainSubstring(`"outputSchema":{`))
		Expect(client.send(request("tools/list", `{"filter":{"tags":["other"]}}`)).Result).To(MatchJSON(`{"tools":[]}`))
	})

	It("holds attention open until its own id is acknowledged", func() {
		bridge.Raise("boom")
		var result wire.Acknowledgement
		Expect(json.Unmarshal(client.send(request("attention/ack", `{"attentionId":"other"}`)).Result, &result)).To(Succeed())
		Expect(result.Acknowledged).To(BeFalse())
		Expect(client.send(request("attention/ack", `{"attentionId":"`+result.Current.ID+`"}`)).Result).To(ContainSubstring(`"acknowledged":true`))
		Expect(client.send(request("attention/current", "{}")).Result).To(MatchJSON(`{"attention":null}`))
	})
})
