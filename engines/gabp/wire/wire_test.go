package wire_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func TestWire(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "wire")
}

var _ = Describe("the frame reader", func() {
	It("reads frames that arrive a byte at a time, counting bytes", func() {
		stream := string(wire.Framed([]byte(`"Zoë"`))) + "content-length:2\r\nX-Other: 1\r\n\r\n{}"
		frames := wire.NewReader(iotest.OneByteReader(strings.NewReader(stream)), 100)
		Expect(frames.Read()).To(Equal(wire.Frame{ContentType: "application/json", Body: []byte(`"Zoë"`)}))
		Expect(frames.Read()).To(Equal(wire.Frame{Body: []byte("{}")}))
		Expect(frames.Read()).Error().To(MatchError(io.EOF))
	})

	DescribeTable("refuses", func(stream, cause string) {
		_, err := wire.NewReader(strings.NewReader(stream), 100).Read()
		Expect(err).To(MatchError(wire.ErrMalformed))
		Expect(err).To(MatchError(ContainSubstring(cause)))
	},
		Entry("a negative length", "Content-Length: -1\r\n\r\n", "not a count"),
		Entry("a length in words", "Content-Length: ten\r\n\r\n", "not a count"),
		Entry("a length past the limit", "Content-Length: 101\r\n\r\n", "over the limit"),
		Entry("a length past 64 bits", "Content-Length: 99999999999999999999999\r\n\r\n", "over the limit"),
		Entry("two lengths", "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", "twice"),
		Entry("no length", "Content-Type: application/json\r\n\r\n", "no Content-Length"),
		Entry("bare line feeds", "Content-Length: 2\n\n{}", "CRLF"),
		Entry("a log line", "Loading level: cellar\r\n", "not a header"),
		Entry("an endless line", strings.Repeat("x", 2*wire.MaxHeader), "longer than"),
		Entry("endless lines", strings.Repeat("A: b\r\n", wire.MaxHeader), "longer than"),
	)

	DescribeTable("does not take a cut stream for a clean end", func(stream string) {
		Expect(wire.NewReader(strings.NewReader(stream), 100).Read()).Error().To(MatchError(io.ErrUnexpectedEOF))
	}, Entry("in the header", "Content-Le"), Entry("in the body", "Content-Length: 9\r\n\r\n{"))
})

var _ = Describe("messages", func() {
	It("escapes all but ASCII, with surrogate pairs", func() {
		Expect(string(wire.ASCII([]byte(`"Zoë 🍺"`)))).To(Equal(`"Zo\u00eb \ud83c\udf7a"`))
	})

	It("takes a null error for success", func() {
		message, err := wire.Decode([]byte(`{"v":"gabp/1","id":"1","type":"response","result":7,"error":null}`))
		Expect(err).NotTo(HaveOccurred())
		Expect(message).To(HaveField("Error", BeNil()))
		Expect(message.Result).To(MatchJSON("7"))
	})

	DescribeTable("refuses a body", func(body string) {
		Expect(wire.Decode([]byte(body))).Error().To(MatchError(wire.ErrMalformed))
	}, Entry("cut short", `{"v":`), Entry("of another version", `{"v":"gabp/2"}`), Entry("not in UTF-8", "{\"v\":\"gabp/1\",\"id\":\"\xff\"}"))
})

func FuzzReader(f *testing.F) {
	f.Add(wire.Framed([]byte(`{"v":"gabp/1","id":"1","type":"event","channel":"a/b","seq":1,"payload":"é"}`)))
	f.Add([]byte("Content-Length: 1\r\n\r\nxContent-Length: -1\r\n\r\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 1 << 10
		for frames := wire.NewReader(bytes.NewReader(stream), limit); ; {
			frame, err := frames.Read()
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, wire.ErrMalformed) {
				return
			}
			again, againErr := wire.NewReader(bytes.NewReader(wire.Framed(frame.Body)), limit).Read()
			if err != nil || againErr != nil || !bytes.Equal(again.Body, frame.Body) {
				t.Fatalf("%q does not read back: %v, %v", frame.Body, err, againErr)
			}
			if _, err := wire.Decode(frame.Body); err == nil && !json.Valid(wire.ASCII(frame.Body)) {
				t.Fatalf("escaping broke %q", frame.Body)
			}
		}
	})
}
