package prose

import (
	"bytes"
	"image"
	"image/jpeg"
	_ "image/png" // steps attach PNGs

	"golang.org/x/image/draw"

	"github.com/brewrun/brewrun/steps"
)

// Vision models scale a larger image down themselves, or refuse it.
const (
	longestSide = 1568
	mostBytes   = 750 << 10
)

// Pictures picks the attachments to show: captures and contact sheets, but not the shots on a sheet.
func Pictures(attachments []steps.Attachment) (pictures [][]byte) {
	for _, attachment := range attachments {
		if attachment.Kind == steps.AttachImage || attachment.Kind == steps.AttachSheet {
			pictures = append(pictures, attachment.Data)
		}
	}
	return pictures
}

// Fit returns a picture as it is or, if it is too large, scaled down.
func Fit(picture []byte) (data []byte, mime string, err error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(picture))
	longest := max(size.Width, size.Height)
	if err != nil || longest <= longestSide && len(picture) <= mostBytes {
		return picture, "image/" + format, err
	}
	whole, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, "", err
	}
	if longest > longestSide {
		scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.Width*longestSide/longest), max(1, size.Height*longestSide/longest)))
		draw.BiLinear.Scale(scaled, scaled.Bounds(), whole, whole.Bounds(), draw.Src, nil)
		whole = scaled
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, whole, &jpeg.Options{Quality: 85})
	return encoded.Bytes(), "image/jpeg", err
}
