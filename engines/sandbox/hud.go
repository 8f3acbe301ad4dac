package sandbox

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sandbox/render"
)

const (
	margin    = 12
	rowHeight = 24
	rowPitch  = rowHeight + 4
)

var (
	panelColour  = color.NRGBA{10, 10, 16, 190}
	textColour   = color.NRGBA{245, 236, 215, 255}
	accentColour = color.NRGBA{255, 190, 80, 255}
	healthColour = color.NRGBA{214, 64, 56, 255}
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		panic(err)
	}
	return parsed
})

// button is where a choice is drawn.
func button(index, count int) image.Rectangle {
	top := render.Height - margin - rowHeight - (count-index)*rowPitch
	return image.Rect(render.Width-margin-160, top, render.Width-margin, top+rowHeight)
}

type hud struct {
	frame *image.RGBA
	face  font.Face
}

func (h hud) fill(area image.Rectangle, colour color.NRGBA) {
	draw.Draw(h.frame, area, image.NewUniform(colour), image.Point{}, draw.Over)
}

// label writes an accented word and plain text on a panel.
func (h hud) label(area image.Rectangle, accented, plain string) {
	h.fill(area, panelColour)
	pen := font.Drawer{Dst: h.frame, Face: h.face, Src: image.NewUniform(accentColour), Dot: fixed.P(area.Min.X+9, area.Min.Y+17)}
	pen.DrawString(accented)
	pen.Src = image.NewUniform(textColour)
	pen.DrawString(plain)
}

// fit is the panel for a text at the left edge.
func (h hud) fit(top int, text string) image.Rectangle {
	return image.Rect(margin, top, margin+18+font.MeasureString(h.face, text).Ceil(), top+rowHeight)
}

func drawHUD(frame *image.RGBA, w *world, view engines.View) {
	face, err := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		panic(err)
	}
	h := hud{frame, face}
	h.label(h.fit(margin, view.Location), view.Location, "")

	right := render.Width - margin
	h.fill(image.Rect(right-fullHealth-6, margin, right, margin+12), panelColour)
	h.fill(image.Rect(right-fullHealth-3, margin+3, right-fullHealth-3+w.Health, margin+9), healthColour)
	for i, item := range w.Inventory {
		top := margin + 16 + i*rowPitch
		h.label(image.Rect(right-56, top, right, top+rowHeight), "", item)
	}
	for i, choice := range view.Choices {
		h.label(button(i, len(view.Choices)), strconv.Itoa(choice.Number)+"   ", choice.Label)
	}
	if w.Said != "" {
		speaker := ""
		if view.Dialog != nil {
			speaker = view.Dialog.Title + "   "
		}
		h.label(h.fit(render.Height-margin-rowHeight, speaker+w.Said), speaker, w.Said)
	}
}
