package baseline_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"reflect"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/runner/baseline"
	"github.com/brewrun/brewrun/steps"
)

// scene is a dark wall with a light window, and then the given patches.
func scene(patches map[image.Rectangle]uint8) *image.Gray {
	frame := image.NewGray(image.Rect(0, 0, 100, 100))
	paint := func(area image.Rectangle, level uint8) {
		draw.Draw(frame, area, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
	}
	paint(frame.Rect, 40)
	paint(image.Rect(20, 20, 60, 60), 220)
	for area, level := range patches {
		paint(area, level)
	}
	return frame
}

var _ = Describe("comparing images", func() {
	blot := map[image.Rectangle]uint8{image.Rect(70, 70, 80, 80): 255}
	edge := map[image.Rectangle]uint8{image.Rect(60, 20, 61, 60): 130}
	window := func(level uint8) image.Image {
		return scene(map[image.Rectangle]uint8{image.Rect(20, 20, 60, 60): level})
	}

	DescribeTable("with the plain scene", func(frame image.Image, how steps.ImageBaseline, message string) {
		var kept bytes.Buffer
		Expect(png.Encode(&kept, scene(nil))).To(Succeed())
		difference, err := baseline.CompareImage(kept.Bytes(), frame, how)
		Expect(err).NotTo(HaveOccurred())
		if message == "" {
			Expect(difference).To(BeNil())
		} else {
			Expect(difference).To(HaveField("Message", message))
		}
	},
		Entry("the same", scene(nil), steps.ImageBaseline{}, ""),
		Entry("a smoothed edge", scene(edge), steps.ImageBaseline{}, "40 pixels (0.4%) differ from the baseline within 1×40 at (60, 20)"),
		Entry("a smoothed edge, with any tolerance", scene(edge), steps.ImageBaseline{Tolerance: 1e-9}, ""),
		Entry("a rounding error", window(222), steps.ImageBaseline{}, ""),
		Entry("a dimmer light", window(205), steps.ImageBaseline{}, "1600 pixels (16%) differ from the baseline within 40×40 at (20, 20)"),
		Entry("a dimmer light, allowed", window(205), steps.ImageBaseline{ColorTolerance: new(0.1)}, ""),
		Entry("a blot", scene(blot), steps.ImageBaseline{}, "100 pixels (1%) differ from the baseline within 10×10 at (70, 70)"),
		Entry("a speck", scene(map[image.Rectangle]uint8{image.Rect(70, 70, 71, 71): 255}), steps.ImageBaseline{}, "1 pixel (0.01%) differs from the baseline within 1×1 at (70, 70)"),
		Entry("a blot within the tolerance", scene(blot), steps.ImageBaseline{Tolerance: 0.01}, ""),
		Entry("a masked blot", scene(blot), steps.ImageBaseline{Mask: []steps.Region{{X: 70, Y: 70, Width: 10, Height: 10}}}, ""),
		Entry("a blot, where a mask elsewhere must not water down the tolerance", scene(blot),
			steps.ImageBaseline{Tolerance: 0.01, Mask: []steps.Region{{Width: 100, Height: 50}}}, "100 pixels (2%) differ from the baseline within 10×10 at (70, 70), where 1% may"),
		Entry("another size", image.NewGray(image.Rect(0, 0, 50, 100)), steps.ImageBaseline{}, "the image is 50×100, and its baseline is 100×100"),
	)

	It("refuses a baseline that is not a PNG", func() {
		Expect(baseline.CompareImage([]byte("GIF89a"), scene(nil), steps.ImageBaseline{})).Error().To(HaveOccurred())
	})
})

var _ = It("reads state as editors save it, without the ignored paths", func() {
	saved := "\uFEFF{\r\n" + `"clock": 9, "gold": 3.0, "rats": [{"id": 7, "hp": 1}, {"id": 8, "hp": 2}]}`
	Expect(baseline.DecodeState([]byte(saved), []string{"state.clock", "rats[*].id", "absent.field"})).To(Equal(map[string]any{
		"gold": 3, "rats": []any{map[string]any{"hp": 1}, map[string]any{"hp": 2}},
	}))
	Expect(baseline.DecodeState([]byte("{}\n<<<<<<< HEAD"), nil)).Error().To(HaveOccurred())
})

var _ = It("opens the stored baselines of version 1", func() {
	picture, err := os.ReadFile("testdata/v1/capture.png")
	Expect(err).NotTo(HaveOccurred())
	Expect(baseline.CompareImage(picture, scene(nil), steps.ImageBaseline{})).To(BeNil())
	Expect(baseline.CompareImage(picture[:len(picture)-20], scene(nil), steps.ImageBaseline{})).Error().To(HaveOccurred())
	state, err := os.ReadFile("testdata/v1/dump.json")
	Expect(err).NotTo(HaveOccurred())
	Expect(baseline.DecodeState(state, nil)).To(HaveKeyWithValue("health", 100))
})

// FuzzDecodeState checks that a state equals itself once it is written out again, so that no rerun can differ from its baseline.
func FuzzDecodeState(f *testing.F) {
	f.Add([]byte(`{"a":[{"id":1.50,"b":null}],"é":1e2}`), "a[*].id")
	f.Fuzz(func(t *testing.T, data []byte, ignore string) {
		state, err := baseline.DecodeState(data, []string{ignore})
		if err != nil {
			return
		}
		written, _ := json.Marshal(state)
		if again, err := baseline.DecodeState(written, []string{ignore}); err != nil || !reflect.DeepEqual(state, again) {
			t.Fatalf("%#v came back as %#v, %v", state, again, err)
		}
	})
}
