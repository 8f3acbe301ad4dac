package steps

import (
	"bytes"
	"image"
	"image/png"
	"sync"

	"github.com/brewrun/brewrun/engines"
)

const (
	maxImageBytes  = 64 << 20
	maxImagePixels = 8192 * 8192
)

// decodeFrame reads a game's PNG, refusing an oversized one before it is unpacked.
func decodeFrame(data []byte) (image.Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && (len(data) > maxImageBytes || config.Width > maxImagePixels/config.Height) {
		return nil, engines.Errorf(engines.CodeLimit, "the frame is %d×%d pixels in %d bytes; the limit is 8192×8192 and %d MiB",
			config.Width, config.Height, len(data), maxImageBytes>>20)
	}
	frame, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "the game's frame is not a whole PNG: %w", err)
	}
	return frame, nil
}

// photo is a game's answer, whose frame is being decoded in the background. It has no data if the game failed.
type photo struct {
	data  []byte
	frame func() (image.Image, error)
}

func unpack(data []byte, err error) photo {
	if err != nil {
		return photo{frame: func() (image.Image, error) { return nil, err }}
	}
	frame := sync.OnceValues(func() (image.Image, error) { return decodeFrame(data) })
	go func() { _, _ = frame() }()
	return photo{data, frame}
}

func checkNotBlank(frame image.Image) error {
	bounds := frame.Bounds()
	r, g, b, a := frame.At(bounds.Min.X, bounds.Min.Y).RGBA()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if r2, g2, b2, a2 := frame.At(x, y).RGBA(); r2 != r || g2 != g || b2 != b || a2 != a {
				return nil
			}
		}
	}
	return engines.Errorf(engines.CodeBlankFrame, "the whole frame is one colour (#%02x%02x%02x)", r>>8, g>>8, b>>8).
		WithHint("The game drew nothing. If that is right here, set allow_blank = true.")
}
