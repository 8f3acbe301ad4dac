package prose_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/runner/host/prose"
	"github.com/brewrun/brewrun/steps"
)

func TestProse(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Prose")
}

var _ = Describe("A picture for a model", func() {
	It("is the file itself when that is small", func() {
		data, mime, err := prose.Fit(steps.Attachment{Data: []byte("the file"), Picture: image.NewGray(image.Rect(0, 0, 1568, 8))})
		Expect(err).NotTo(HaveOccurred())
		Expect(mime + " " + string(data)).To(Equal("image/png the file"))
	})

	DescribeTable("is scaled down without losing a thin line", func(width int) {
		for line := 100; line < 105; line++ {
			frame := image.NewGray(image.Rect(0, 0, width, 8))
			for y := range 8 {
				frame.Pix[frame.PixOffset(line, y)] = 255
			}
			data, mime, err := prose.Fit(steps.Attachment{Picture: frame})
			Expect(err).NotTo(HaveOccurred())
			Expect(mime).To(Equal("image/jpeg"))
			shown, err := jpeg.Decode(bytes.NewReader(data))
			Expect(err).NotTo(HaveOccurred())
			Expect(shown.Bounds().Dx()).To(Equal(1568))
			Expect(shown.(*image.YCbCr).Y).To(ContainElement(BeNumerically(">", 20)))
		}
	}, Entry("from full HD", 1920), Entry("from 8K", 7680))
})
