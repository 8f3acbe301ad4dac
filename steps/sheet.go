package steps

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

const (
	cellSide      = 480
	cellGap       = 6
	captionHeight = 24
)

// contactSheet lays captioned frames out in a grid, shrinking each as it arrives.
type contactSheet struct {
	count   int
	added   int
	columns int
	cell    image.Point
	canvas  *image.RGBA
}

func (s *contactSheet) layOut(frame image.Point) {
	s.columns = s.count
	if s.count > 3 {
		s.columns = int(math.Ceil(math.Sqrt(float64(s.count))))
	}
	rows := (s.count + s.columns - 1) / s.columns
	s.cell = frame.Mul(cellSide).Div(max(frame.X, frame.Y))
	s.canvas = image.NewRGBA(image.Rect(0, 0, cellGap+s.columns*(s.cell.X+cellGap), cellGap+rows*(s.cell.Y+captionHeight)))
	draw.Draw(s.canvas, s.canvas.Bounds(), image.NewUniform(color.RGBA{0x16, 0x18, 0x1d, 0xff}), image.Point{}, draw.Src)
}

func (s *contactSheet) add(frame image.Image, caption string) {
	if s.canvas == nil {
		s.layOut(frame.Bounds().Size())
	}
	corner := image.Pt(cellGap+s.added%s.columns*(s.cell.X+cellGap), cellGap+s.added/s.columns*(s.cell.Y+captionHeight))
	s.added++
	draw.ApproxBiLinear.Scale(s.canvas, image.Rectangle{corner, corner.Add(s.cell)}, frame, frame.Bounds(), draw.Over, nil)
	pen := font.Drawer{Dst: s.canvas, Src: image.White, Face: inconsolata.Regular8x16, Dot: fixed.P(corner.X+2, corner.Y+s.cell.Y+17)}
	pen.DrawString(caption)
}

func (s *contactSheet) encode() ([]byte, error) {
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, s.canvas)
	return data.Bytes(), err
}
