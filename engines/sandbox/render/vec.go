// Package render draws a small scene of flat faces in software, with baked light and soft shadows.
package render

import "math"

// Vec is a point, a direction or a linear colour. X is east, Y is up and Z is south.
type Vec struct{ X, Y, Z float64 }

// V builds a Vec.
func V(x, y, z float64) Vec { return Vec{x, y, z} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a times k.
func (a Vec) Scale(k float64) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }

// Length is the distance from the origin.
func (a Vec) Length() float64 { return math.Sqrt(a.dot(a)) }

func (a Vec) dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec) times(b Vec) Vec   { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }
func (a Vec) unit() Vec         { return a.Scale(1 / a.Length()) }
func (a Vec) least(b Vec) Vec   { return Vec{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }
func (a Vec) most(b Vec) Vec    { return Vec{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

func (a Vec) cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Heading is the direction of a yaw (0 is north, 90 is east) and a pitch below the horizon, in degrees.
func Heading(yaw, pitch float64) Vec {
	sinYaw, cosYaw := sincos(yaw)
	sinPitch, cosPitch := sincos(pitch)
	return Vec{sinYaw * cosPitch, -sinPitch, -cosYaw * cosPitch}
}

// Angles is the reverse of Heading.
func Angles(direction Vec) (yaw, pitch float64) {
	const degrees = 180 / math.Pi
	return math.Atan2(direction.X, -direction.Z) * degrees, math.Atan2(-direction.Y, math.Hypot(direction.X, direction.Z)) * degrees
}

func sincos(degrees float64) (sin, cos float64) {
	return math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
}

// bounds is a box along the axes.
type bounds struct{ low, high Vec }

func around(points ...Vec) bounds {
	box := bounds{points[0], points[0]}
	for _, point := range points[1:] {
		box = bounds{box.low.least(point), box.high.most(point)}
	}
	return box
}

func (b bounds) gap(other bounds) float64 {
	return b.low.Sub(other.high).most(other.low.Sub(b.high)).most(Vec{}).Length()
}
