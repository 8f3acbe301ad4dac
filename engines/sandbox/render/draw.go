package render

import (
	"image"
	"math"
	"math/bits"
	"sync"
)

var backdrop = V(0.006, 0.007, 0.012)

// Draw returns what the camera sees.
func (s *Scene) Draw(camera Camera) *image.RGBA {
	l, covered := newLens(camera), new(coverage)
	for i := range s.faces {
		covered.fill(int32(i+1), &s.faces[i], l)
	}
	frame := image.NewRGBA(image.Rect(0, 0, Width, Height))
	for y := range Height {
		for x := 0; x < Width; {
			row, end := covered.face[y*Width:][:Width], x+1
			for end < Width && row[end] == row[x] {
				end++
			}
			s.shade(frame, covered, l, x, end, y)
			x = end
		}
	}
	s.soften(frame, covered)
	for _, source := range s.lights {
		if source.halo > 0 && l.sees(source.zone) {
			glare(frame, covered, l.local(source.at.Sub(l.At)), source)
		}
	}
	return frame
}

// film maps linear light to a byte, rolling off the highlights.
var film = sync.OnceValue(func() *[4096]uint8 {
	var curve [4096]uint8
	for i := range curve {
		curve[i] = uint8(255 * math.Pow(1-math.Exp(-1.6*float64(i)/filmSteps), 1/1.9))
	}
	return &curve
})

const filmSteps = 1024

func expose(pixel []uint8, curve *[4096]uint8, colour Vec, gain float64) {
	gain *= filmSteps
	_ = pixel[3]
	pixel[0] = curve[min(uint(colour.X*gain), 4095)]
	pixel[1] = curve[min(uint(colour.Y*gain), 4095)]
	pixel[2] = curve[min(uint(colour.Z*gain), 4095)]
	pixel[3] = 255
}

// shade colours a run of pixels that show one face.
func (s *Scene) shade(frame *image.RGBA, covered *coverage, l lens, from, to, y int) {
	curve, id := film(), covered.face[y*Width+from]
	if id == 0 {
		for x := from; x < to; x++ {
			expose(frame.Pix[4*(y*Width+x):], curve, backdrop, 1)
		}
		return
	}
	f := &s.faces[id-1]
	if f.light == nil {
		f.light = s.bake(f)
	}
	light, axisU, axisV := f.light, l.local(f.u), l.local(f.v)
	eyeU, eyeV := l.At.dot(f.u), l.At.dot(f.v)
	// A face is blurred more as it is farther, and as the eye is nearer its plane.
	blur := 0.9 * texelsPerMetre / focalLength / math.Sqrt(l.At.Sub(f.corners[0]).dot(f.normal))
	middle := 1 / float64(covered.nearness[y*Width+(from+to)/2])
	level := min(bits.Len(uint(min(blur*middle*math.Sqrt(middle)/1.4, 64))), textureLevels-1)
	size, scale := textureSize>>level, float64(int(texelsPerMetre)>>level)
	for x := from; x < to; x++ {
		ray, depth := sight(x, y), 1/float64(covered.nearness[y*Width+x])
		u, v := eyeU+depth*ray.dot(axisU), eyeV+depth*ray.dot(axisV)
		gain := 1.1 - 0.55*(ray.X*ray.X+ray.Y*ray.Y) // vignette
		if light.texture != nil {
			const positive = 64 // metres; keeps rounding the same on both sides of zero
			column, row := int((u+positive)*scale)&(size-1), int((v+positive)*scale)&(size-1)
			gain *= float64(light.texture[level][row*size+column])
		}
		expose(frame.Pix[4*(y*Width+x):], curve, light.at(u, v), gain)
	}
}

// soften blends across the outlines of things.
func (s *Scene) soften(frame *image.RGBA, covered *coverage) {
	for _, step := range []int{1, Width} {
		for i, here := range covered.face[:Width*Height-step] {
			there := covered.face[i+step]
			if here == there || step == 1 && i%Width == Width-1 || here > 0 && there > 0 && s.faces[here-1].continues(&s.faces[there-1]) {
				continue
			}
			for channel := 4 * i; channel < 4*i+3; channel++ {
				a, b := int(frame.Pix[channel]), int(frame.Pix[channel+4*step])
				frame.Pix[channel], frame.Pix[channel+4*step] = uint8((4*a+b)/5), uint8((a+4*b)/5)
			}
		}
	}
}

func (f *face) continues(other *face) bool {
	return f.material == other.material && f.normal == other.normal
}

// glare adds the glow in the air around a light that is in plain sight.
func glare(frame *image.RGBA, covered *coverage, at Vec, source light) {
	if at.Z < 0.5 {
		return
	}
	centreX, centreY := project(at)
	radius := source.halo / at.Z * focalLength
	tint := source.colour.Scale(150 / max(source.colour.X, source.colour.Y, source.colour.Z))
	hidden := float32(1 / (at.Z - 0.4))
	for y := pixelFrom(centreY-radius, Height); y < pixelFrom(centreY+radius, Height); y++ {
		for x, end := pixelFrom(centreX-radius, Width), pixelFrom(centreX+radius, Width); x < end; x++ {
			fade := 1 - V(float64(x)-centreX, float64(y)-centreY, 0).Length()/radius
			if fade <= 0 || covered.nearness[y*Width+x] > hidden {
				continue
			}
			pixel, added := frame.Pix[4*(y*Width+x):], tint.Scale(fade*fade*fade)
			for channel, amount := range [3]float64{added.X, added.Y, added.Z} {
				pixel[channel] = uint8(min(float64(pixel[channel])+amount, 255))
			}
		}
	}
}
