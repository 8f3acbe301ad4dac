package prose

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"

	"golang.org/x/image/draw"

	"github.com/brewrun/brewrun/steps"
)

// Vision models scale a larger image down themselves, or refuse it.
const (
	longestSide = 1568
	mostBytes   = 750 << 10
)

// Pictures picks the attachments to show: captures and contact sheets, but not the shots on a sheet.
func Pictures(attachments []steps.Attachment) []steps.Attachment {
	return slices.DeleteFunc(slices.Clone(attachments), func(attachment steps.Attachment) bool { return attachment.Picture == nil })
}

// Fit returns a picture as it is or, if it is too large, scaled down.
func Fit(shown steps.Attachment) (data []byte, mime string, err error) {
	picture, size := shown.Picture, shown.Picture.Bounds().Size()
	longest := max(size.X, size.Y)
	if longest <= longestSide && len(shown.Data) <= mostBytes {
		return shown.Data, "image/png", nil
	}
	if longest > longestSide {
		// Down to half the size, the quick scaler still reads every pixel.
		scaler := draw.ApproxBiLinear
		if longest > 2*longestSide {
			scaler = draw.BiLinear
		}
		scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*longestSide/longest), max(1, size.Y*longestSide/longest)))
		scaler.Scale(scaled, scaled.Bounds(), picture, picture.Bounds(), draw.Src, nil)
		picture = scaled
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
	return encoded.Bytes(), "image/jpeg", err
}
