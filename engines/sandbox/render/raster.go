package render

import "math"

// The size of a frame, in pixels.
const (
	Width  = 640
	Height = 360
)

const (
	focalLength = 400.0
	nearPlane   = 0.05
)

// Camera is a point of view. With a Zone it sees nothing else, and so looks in through the walls.
type Camera struct {
	At         Vec
	Yaw, Pitch float64
	Zone       string
}

// lens is a camera's axes.
type lens struct {
	Camera
	right, up, forward Vec
}

func newLens(camera Camera) lens {
	forward, right := Heading(camera.Yaw, camera.Pitch), Heading(camera.Yaw+90, 0)
	return lens{camera, right, right.cross(forward), forward}
}

func (l lens) sees(zone string) bool { return l.Zone == "" || l.Zone == zone }

func (l lens) local(direction Vec) Vec {
	return V(direction.dot(l.right), direction.dot(l.up), direction.dot(l.forward))
}

func project(p Vec) (x, y float64) {
	return Width/2 + p.X/p.Z*focalLength, Height/2 - p.Y/p.Z*focalLength
}

// sight is the direction through a pixel in the lens's axes, at a depth of one.
func sight(x, y int) Vec {
	return V((float64(x)+0.5-Width/2)/focalLength, (Height/2-float64(y)-0.5)/focalLength, 1)
}

// coverage says which face is nearest at each pixel.
type coverage struct {
	// face counts from 1, and nearness is one over the depth.
	face     [Width * Height]int32
	nearness [Width * Height]float32
}

func (c *coverage) fill(id int32, f *face, l lens) {
	offset := f.corners[0].Sub(l.At).dot(f.normal)
	if offset >= 0 || !l.sees(f.zone) {
		return
	}
	var xs, ys [8]float64
	count, top, bottom := 0, math.Inf(1), math.Inf(-1)
	add := func(p Vec) {
		xs[count], ys[count] = project(p)
		top, bottom = min(top, ys[count]), max(bottom, ys[count])
		count++
	}
	previous := l.local(f.corners[len(f.corners)-1].Sub(l.At))
	for _, corner := range f.corners {
		next := l.local(corner.Sub(l.At))
		if (previous.Z < nearPlane) != (next.Z < nearPlane) {
			add(previous.Add(next.Sub(previous).Scale((nearPlane - previous.Z) / (next.Z - previous.Z))))
		}
		if next.Z >= nearPlane {
			add(next)
		}
		previous = next
	}
	plane := l.local(f.normal).Scale(1 / offset)
	for y := pixelFrom(top, Height); y < pixelFrom(bottom, Height); y++ {
		left, right := span(xs[:count], ys[:count], float64(y)+0.5)
		from, to := pixelFrom(left, Width), pixelFrom(right, Width)
		nearness := sight(from, y).dot(plane)
		for i := y*Width + from; i < y*Width+to; i++ {
			if float32(nearness) > c.nearness[i] {
				c.nearness[i], c.face[i] = float32(nearness), id
			}
			nearness += plane.X / focalLength
		}
	}
}

// pixelFrom is the first pixel whose middle is at or past an edge.
func pixelFrom(edge, limit float64) int { return int(min(max(math.Ceil(edge-0.5-1e-6), 0), limit)) }

func span(xs, ys []float64, y float64) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	for i, j := 0, len(xs)-1; i < len(xs); i, j = i+1, i {
		if (ys[i] <= y) != (ys[j] <= y) {
			x := xs[i] + (y-ys[i])/(ys[j]-ys[i])*(xs[j]-xs[i])
			left, right = min(left, x), max(right, x)
		}
	}
	return left, right
}
