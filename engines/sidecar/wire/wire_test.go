package wire_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func TestWire(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sidecar wire")
}

type endless struct{ read int }

func (e *endless) Read(data []byte) (int, error) {
	e.read += len(data)
	return copy(data, bytes.Repeat([]byte("x"), len(data))), nil
}

var _ = Describe("the framer", func() {
	It("serves a line at the limit, and refuses one byte more", func() {
		longest := strings.Repeat("x", wire.MaxLine)
		lines := wire.NewReader(strings.NewReader("a\n" + longest + "\n" + longest + "\r\n"))
		Expect(lines.Line()).To(BeEquivalentTo("a"))
		line, err := lines.Line()
		Expect(string(line), err).To(Equal(longest))
		_, err = lines.Line()
		Expect(wire.CodeOf(err)).To(Equal(wire.TooLarge))
	})

	It("reads no more of an endless line than the limit", func() {
		stream := &endless{}
		_, err := wire.NewReader(stream).Line()
		Expect(wire.CodeOf(err)).To(Equal(wire.TooLarge))
		Expect(stream.read).To(Equal(wire.MaxLine + 1))
	})

	It("writes calls as strict engines need them, and never one over the limit", func() {
		Expect(wire.Encode(wire.NewCall(1, "s1", "step"))).To(BeEquivalentTo(`{"op":"call","id":1,"session":"s1","method":"step","args":[]}` + "\n"))
		Expect(wire.JSON(wire.Result(2, nil, nil))).To(BeEquivalentTo(`{"op":"result","id":2,"ok":true,"data":null}`))
		Expect(wire.JSON([]any{float64(wire.MaxInteger), "<é>"})).To(BeEquivalentTo(`[9007199254740991,"<é>"]`))
		_, err := wire.Encode(strings.Repeat("x", wire.MaxLine-1))
		Expect(wire.CodeOf(err)).To(Equal(wire.TooLarge))
	})

	It("reads members as JavaScript would", func() {
		message, err := wire.Parse([]byte(`{"OP":"x","id":7,"id":1.0,"text":"\ud83d"}` + "\r"))
		Expect(message.ID(), err).To(Equal(1))
		Expect(message.Text("op")).To(BeEmpty())
	})
})

func FuzzFramer(f *testing.F) {
	f.Add([]byte("{\"op\":\"result\",\"id\":1,\"ok\":true,\"data\":[1e3]}\r\n\n[]\n{\"a\":\"\xff\"}\ntail"), true)
	f.Fuzz(func(t *testing.T, data []byte, drip bool) {
		var stream io.Reader = bytes.NewReader(data)
		if drip {
			stream = iotest.OneByteReader(stream)
		}
		lines, wanted := wire.NewReader(stream), bytes.Split(data, []byte("\n"))
		for _, want := range wanted[:len(wanted)-1] {
			line, err := lines.Line()
			if err != nil || !bytes.Equal(line, want) {
				t.Fatalf("got %q, %v; want %q", line, err, want)
			}
			if message, err := wire.Parse(line); err == nil {
				if _, err := wire.Parse(wire.Canonical(wire.JSON(message))); err != nil {
					t.Fatalf("%q does not survive being rewritten: %v", line, err)
				}
			} else if wire.CodeOf(err) != wire.BadFrame {
				t.Fatal(err)
			}
		}
		for range 2 {
			if _, err := lines.Line(); !errors.Is(err, io.EOF) {
				t.Fatalf("after the last newline: %v", err)
			}
		}
	})
}
