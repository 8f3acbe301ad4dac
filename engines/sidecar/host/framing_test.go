package host_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const seatsRequest = `{"op":"host","id":1,"method":"seats","args":["s9"]}` + "\n"

func padded(size int) string {
	const start = `{"op":"host","id":1,"method":"seats","args":["s9"],"pad":"`
	return start + strings.Repeat("x", size-len(start)-2) + `"}`
}

var _ = Describe("the host's end of the wire", func() {
	It("H1: listens privately, takes one connection and leaves nothing behind", func(ctx SpecContext) {
		listener, err := wire.Listen("")
		Expect(err).NotTo(HaveOccurred())
		if runtime.GOOS != "windows" {
			Expect(os.Stat(listener.Address)).To(HaveField("Mode()", os.ModeSocket|0o600))
			Expect(wire.Listen(listener.Address)).Error().To(MatchError(ContainSubstring("cannot listen")))
		}
		go func() {
			if conn, err := wire.Dial(ctx, listener.Address); err == nil {
				_ = conn.Close()
			}
		}()
		conn, err := listener.Accept(ctx)
		Expect(err).NotTo(HaveOccurred())
		defer conn.Close()
		Expect(filepath.Dir(listener.Address)).NotTo(BeAnExistingFile())
		Expect(wire.Dial(ctx, listener.Address)).Error().To(HaveOccurred())
	})

	It("H2: answers a hello that has no hooks and an unknown member with the manifest's hash", func() {
		f := connect(host.Options{}).declare("title", `"Tug of \u0057ar"`)
		f.hello["extra"] = true
		f.send(f.hello)
		Expect(wire.JSON(f.next())).To(MatchJSON(`{"op":"ready","surfaceHash":"ac1b5a9fd98117f7f942443b5e9e856808e2818f6dc41bdea4cc4c74eb435bc8"}`))
	})

	It("H3: gives up on an engine that says no hello", func() {
		connect(host.Options{HelloTimeout: time.Millisecond}).expectFatal(wire.OutOfTurn)
	})

	DescribeTable("refuses a hello", func(member string, value any, code string) {
		f := connect(host.Options{})
		f.hello[member] = value
		f.send(f.hello)
		f.expectFatal(code)
	},
		Entry("H3: of another version", "protocol", 2, wire.OutOfTurn),
		Entry("H3: with an unknown hook", "hooks", []string{"fly"}, wire.OutOfTurn),
		Entry("H3: with a hook twice", "hooks", []string{"end", "end"}, wire.OutOfTurn),
		Entry("H3: that is a request", "op", "host", wire.OutOfTurn),
		Entry("H4: with a broken manifest", "manifest", object{"id": "tug"}, wire.InvalidManifest),
		Entry("H4: with a matchData hook but no schema", "hooks", []string{"matchData"}, wire.InvalidManifest),
	)

	DescribeTable("closes on", func(text, code string) {
		f := connect(host.Options{}).greet()
		go f.write(text)
		f.expectFatal(code)
	},
		Entry("H3: a second hello", `{"op":"hello"}`+"\n", wire.OutOfTurn),
		Entry("H5: an empty line", "\n", wire.BadFrame),
		Entry("H5: what is not JSON", "{} x\n", wire.BadFrame),
		Entry("H5: an array", "[]\n", wire.BadFrame),
		Entry("H5: invalid UTF-8", strings.Replace(seatsRequest, "s9", "\xff", 1), wire.BadFrame),
		Entry("H5: an unknown op", `{"op":"push"}`+"\n", wire.BadFrame),
		Entry("H5: the id 0", strings.Replace(seatsRequest, "1", "0", 1), wire.BadFrame),
		Entry("H5: an id that is text", strings.Replace(seatsRequest, "1", `"1"`, 1), wire.BadFrame),
		Entry("H5: a stray result", `{"op":"result","id":1,"ok":true}`+"\n", wire.BadFrame),
		Entry("H6: a byte too many", padded(wire.MaxLine+1)+"\n", wire.TooLarge),
		Entry("H6: a byte too many with no newline", padded(wire.MaxLine+1), wire.TooLarge),
	)

	DescribeTable("closes, while a call is in flight, on", func(text, code string) {
		f := connect(host.Options{}).greet()
		f.answer("create", "")
		f.post(object{"op": "host", "method": "createMatch"})
		Expect(f.next().Text("method")).To(Equal("create"))
		f.write(text)
		f.expectFatal(code)
	},
		Entry("H3: a second request", seatsRequest, wire.OutOfTurn),
		Entry("H5: a result with no ok", `{"op":"result","id":1}`+"\n", wire.BadFrame),
	)

	It("H5: records the engine's own error, and closes silently", func() {
		f := connect(host.Options{}).greet()
		f.write(`{"op":"error","code":"too_large","message":"ouch"}` + "\n")
		Eventually(f.host.Err).Should(MatchError(ContainSubstring("ouch (too_large)")))
		Expect(<-f.inbox).To(BeNil())
	})

	It("H6: serves a line at the limit, and lines that are split or batched", func() {
		f := connect(host.Options{})
		f.write(string(wire.JSON(f.hello)) + "\n" + seatsRequest[:9])
		f.write(seatsRequest[9:])
		Expect(f.next().Text("op")).To(Equal("ready"))
		Expect(f.next().Text("code")).To(Equal(wire.UnknownSession))
		f.write(padded(wire.MaxLine) + "\n")
		Expect(f.next().Text("code")).To(Equal(wire.UnknownSession))
	})

	It("H8: serves a request that crosses a call afterwards, though their ids are equal", func(ctx SpecContext) {
		f := connect(host.Options{}).greet()
		f.answer("outcome", "")
		called := make(chan string)
		go func() {
			outcome, _ := host.Do(ctx, f.host, func() (string, error) { return f.host.Outcome("s7", "north") })
			called <- outcome
		}()
		Expect(f.next().ID()).To(Equal(1))
		f.post(object{"op": "host", "method": "createMatch"})
		Consistently(f.inbox, "30ms").ShouldNot(Receive())
		Expect(names(f.traffic())).To(Equal("outcome"))
		f.send(wire.Result(1, "win", nil))
		Eventually(called).Should(Receive(Equal("win")))
		Expect(f.result()).To(ContainSubstring("s1"))
	})

	It("H9: gives up on a call that is not answered", func() {
		f := connect(host.Options{CallTimeout: 1500 * time.Millisecond}).greet()
		f.answer("create", "")
		f.post(object{"op": "host", "method": "createMatch"})
		Expect(f.next().Text("method")).To(Equal("create"))
		f.expectFatal(wire.Timeout)
	})

	It("H9: fails a request with its call's code, and lives on", func(ctx SpecContext) {
		f := connect(host.Options{}).greet().playing("")
		f.answer("step", "!out_of_rope")
		Expect(f.advance(1)).To(Equal("!out_of_rope"))
		f.answer("step", "!Not A Code")
		Expect(f.advance(1)).To(Equal("!engine_error"))
		Expect(f.faults(ctx)).To(HaveEach(HaveField("Note", false)))
	})

	It("fails an oversized call of its own without sending it", func(ctx SpecContext) {
		f := connect(host.Options{}).greet()
		_, err := host.Do(ctx, f.host, func() (wire.Raw, error) { return f.host.Call("s1", "think", strings.Repeat("x", wire.MaxLine)) })
		Expect(host.Refused(err)).To(Equal(wire.TooLarge))
		f.playing("")
	})
})
