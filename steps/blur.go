package steps

import (
	"bytes"
	"image"
	"image/png"

	"golang.org/x/image/draw"
)

// blurCell is larger than a line of text, in pixels.
const blurCell = 48

// Blurred keeps a frame's size and rough layout, and nothing that can be read.
func (a Attachment) Blurred() (Attachment, error) {
	frame, err := decodeFrame(a.Data)
	if err != nil {
		return Attachment{}, err
	}
	bounds := frame.Bounds()
	// One sample for each cell: an average would say something of every letter in it.
	cells := image.NewRGBA(image.Rect(0, 0, bounds.Dx()/blurCell+1, bounds.Dy()/blurCell+1))
	draw.NearestNeighbor.Scale(cells, cells.Rect, frame, bounds, draw.Src, nil)
	blurred := image.NewRGBA(bounds)
	draw.NearestNeighbor.Scale(blurred, bounds, cells, cells.Rect, draw.Src, nil)
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, blurred)
	if a.Data = out.Bytes(); a.Picture != nil {
		a.Picture = blurred
	}
	return a, err
}
