package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/orisano/pixelmatch"

	"github.com/brewrun/brewrun/steps"
)

// The default colour tolerance is about 8 of 255 levels of brightness: more than rounding, less than an eye can miss.
const defaultColorTolerance = 0.03

const outlineGap, outlineWidth = 10, 3

var markColour, outlineColour = color.RGBA{R: 0xff, A: 0xff}, color.RGBA{R: 0x1f, G: 0x5f, B: 0xd0, A: 0xff}

// ErrAllMasked is a comparison that could never fail.
var ErrAllMasked = errors.New("the mask covers the whole image, so nothing would be compared")

// Difference is how an image departs from its baseline.
type Difference struct {
	Message string
	// PNG marks the pixels that differ. It is nil where they cannot be paired.
	PNG []byte
}

// Compared counts the pixels of a frame that no mask covers.
func Compared(frame image.Rectangle, mask []steps.Region) int {
	if len(mask) == 0 {
		return frame.Dx() * frame.Dy()
	}
	covered := image.NewAlpha(frame)
	cover(covered, mask)
	return bytes.Count(covered.Pix, []byte{0})
}

func cover(canvas draw.Image, mask []steps.Region) {
	for _, r := range mask {
		draw.Draw(canvas, image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height), image.NewUniform(color.RGBA{B: 0xff, A: 0xff}), image.Point{}, draw.Src)
	}
}

func masked(frame image.Image, mask []steps.Region) image.Image {
	if len(mask) == 0 {
		return frame
	}
	canvas := image.NewRGBA(frame.Bounds())
	draw.Draw(canvas, canvas.Rect, frame, canvas.Rect.Min, draw.Src)
	cover(canvas, mask)
	return canvas
}

// CompareImage returns nil if the frame matches the baseline's PNG.
func CompareImage(baseline []byte, frame image.Image, how steps.ImageBaseline) (*Difference, error) {
	// The size comes first, so that an outsized file is never unpacked.
	config, err := png.DecodeConfig(bytes.NewReader(baseline))
	if size := frame.Bounds().Size(); err == nil && size != image.Pt(config.Width, config.Height) {
		return &Difference{Message: fmt.Sprintf("the image is %d×%d, and its baseline is %d×%d", size.X, size.Y, config.Width, config.Height)}, nil
	}
	expected, err := png.Decode(bytes.NewReader(baseline))
	if err != nil {
		return nil, err
	}
	threshold := defaultColorTolerance
	if how.ColorTolerance != nil {
		threshold = *how.ColorTolerance
	}
	var marked image.Image
	options := []pixelmatch.MatchOption{pixelmatch.Threshold(threshold), pixelmatch.Alpha(0.25), pixelmatch.DiffColor(markColour), pixelmatch.WriteTo(&marked)}
	// Small text is all edge, so a changed letter looks like anti-aliasing. Only a stated tolerance may excuse that.
	if how.Tolerance == 0 {
		options = append(options, pixelmatch.IncludeAntiAlias)
	}
	differing, err := pixelmatch.MatchPixel(masked(expected, how.Mask), masked(frame, how.Mask), options...)
	share := float64(differing) / float64(Compared(frame.Bounds(), how.Mask))
	if err != nil || share <= how.Tolerance {
		return nil, err
	}
	wording := "%d pixels (%.2g%%) differ from the baseline"
	if share >= 0.1 {
		wording = "%d pixels (%.0f%%) differ from the baseline"
	} else if differing == 1 {
		wording = "%d pixel (%.2g%%) differs from the baseline"
	}
	area := outline(marked.(*image.RGBA))
	message := fmt.Sprintf(wording+" within %d×%d at (%d, %d)", differing, 100*share, area.Dx(), area.Dy(), area.Min.X, area.Min.Y)
	if how.Tolerance > 0 {
		message += fmt.Sprintf(", where %.3g%% may", 100*how.Tolerance)
	}
	var data bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, marked)
	return &Difference{Message: message, PNG: data.Bytes()}, err
}

// outline draws a box around the marked pixels, since a few are easy to miss, and returns the area that they cover.
func outline(marked *image.RGBA) (area image.Rectangle) {
	for y := marked.Rect.Min.Y; y < marked.Rect.Max.Y; y++ {
		for x := marked.Rect.Min.X; x < marked.Rect.Max.X; x++ {
			if marked.RGBAAt(x, y) == markColour {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	inner, outer := area.Inset(-outlineGap), area.Inset(-outlineGap-outlineWidth)
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if !image.Pt(x, y).In(inner) {
				marked.SetRGBA(x, y, outlineColour)
			}
		}
	}
	return area
}
