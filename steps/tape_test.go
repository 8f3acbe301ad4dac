package steps_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/steps"
)

func TestSteps(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "steps")
}

func nthCall(n int) steps.Call {
	GinkgoHelper()
	requests := []struct {
		step  string
		given map[string]any
	}{
		{"choose", map[string]any{"label": fmt.Sprintf("Dör \"%d\" ${x}", n), "args": map[string]any{"big": 1<<60 + n, "list": []any{0.5, nil}}, "seat": "red"}},
		{"assert", map[string]any{"that": "state.gold > 1", "timeout": "2s", "when": "true", "message": nil}},
		{"upload", map[string]any{"path": "save.json"}},
		{"restart", nil},
	}
	request := requests[n%len(requests)]
	call, err := steps.Standard().Call(request.step, request.given, steps.Decoder{Path: filepath.Abs})
	Expect(err).NotTo(HaveOccurred())
	call.Label = fmt.Sprint("step", n)
	return call
}

var _ = Describe("a tape", func() {
	const length = 1100
	var tape steps.Tape[int]

	BeforeEach(func() {
		tape = steps.Tape[int]{}
		for n := range length {
			tape.Add(nthCall(n), n)
		}
	})

	It("gives back every call and note, from the compressed part too", func() {
		next := 0
		for call, note := range tape.All() {
			want := nthCall(next)
			Expect([]any{note, call.Def.Name, call.Label, call.Args, call.Common}).To(Equal([]any{next, want.Def.Name, want.Label, want.Args, want.Common}))
			if call.Def.Name != "upload" {
				Expect(call.Given).To(Equal(want.Given))
			}
			next++
		}
		Expect([]int{next, tape.Len(), len(slices.Collect(tape.Notes()))}).To(HaveEach(length))
	})

	It("grows apart from its clone", func() {
		clone := tape.Clone()
		for n := range length {
			tape.Add(nthCall(n), 1)
			clone.Add(nthCall(n+1), 2)
		}
		Expect(slices.Collect(tape.Notes())[length:]).To(HaveEach(1))
		Expect(slices.Collect(clone.Notes())[length:]).To(HaveEach(2))
	})
})
