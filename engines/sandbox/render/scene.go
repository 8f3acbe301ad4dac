package render

import (
	"math"
	"slices"
)

// Material is how a face looks. A glowing one ignores light.
type Material struct {
	Colour  Vec
	Texture *Texture
	Glow    bool
}

// Scene is faces, lights and the boxes that cast shadows. Light is baked as faces
// come into view, so a scene is drawn by one goroutine at a time.
type Scene struct {
	Ambient Vec

	faces    []face
	lights   []light
	blockers []blocker
	objects  int
}

// face is a convex polygon, seen only from the side where its corners run anticlockwise.
type face struct {
	corners      []Vec
	normal, u, v Vec
	material     *Material
	zone         string
	object       int
	light        *lightmap
}

type light struct {
	at, colour Vec
	// halo is the radius of the glare around it.
	halo float64
	zone string
}

type blocker struct {
	bounds
	object int
}

// Object builds one thing in its own axes: its front is +Z. It casts no shadow on itself.
type Object struct {
	scene   *Scene
	zone    string
	id      int
	at      Vec
	x, y, z Vec
}

// Place starts an object whose front has the given yaw. A camera can be limited to one zone.
func (s *Scene) Place(zone string, at Vec, yaw float64) Object {
	s.objects++
	front := Heading(yaw, 0)
	return Object{scene: s, zone: zone, id: s.objects, at: at, x: V(0, 1, 0).cross(front), y: V(0, 1, 0), z: front}
}

func (o Object) world(p Vec) Vec {
	return o.at.Add(o.x.Scale(p.X)).Add(o.y.Scale(p.Y)).Add(o.z.Scale(p.Z))
}

// At moves the origin.
func (o Object) At(x, y, z float64) Object {
	o.at = o.world(V(x, y, z))
	return o
}

// Tilt leans the top towards the front.
func (o Object) Tilt(degrees float64) Object {
	sin, cos := sincos(degrees)
	o.y, o.z = o.y.Scale(cos).Add(o.z.Scale(sin)), o.z.Scale(cos).Sub(o.y.Scale(sin))
	return o
}

// Turn swings the front towards +X.
func (o Object) Turn(degrees float64) Object {
	sin, cos := sincos(degrees)
	o.z, o.x = o.z.Scale(cos).Add(o.x.Scale(sin)), o.x.Scale(cos).Sub(o.z.Scale(sin))
	return o
}

// Face adds a convex polygon.
func (o Object) Face(material *Material, corners ...Vec) {
	placed := make([]Vec, len(corners))
	var area Vec
	for i, corner := range corners {
		placed[i] = o.world(corner)
		if i > 1 {
			area = area.Add(placed[i-1].Sub(placed[0]).cross(placed[i].Sub(placed[0])))
		}
	}
	normal, u := area.unit(), V(1, 0, 0)
	if math.Abs(normal.Y) < 0.999 {
		u = V(0, 1, 0).cross(normal).unit()
	} else {
		u = u.Sub(normal.Scale(normal.X)).unit()
	}
	o.scene.faces = append(o.scene.faces, face{
		corners: placed, normal: normal, u: u, v: normal.cross(u), material: material, zone: o.zone, object: o.id,
	})
}

// Box adds a box that stands on the origin.
func (o Object) Box(material *Material, width, height, depth float64) {
	x, z := width/2, depth/2
	o.Face(material, V(-x, height, z), V(x, height, z), V(x, height, -z), V(-x, height, -z))
	o.Face(material, V(-x, 0, -z), V(x, 0, -z), V(x, 0, z), V(-x, 0, z))
	for side := range 4 {
		o.Turn(90*float64(side)).Face(material, V(-x, 0, z), V(x, 0, z), V(x, height, z), V(-x, height, z))
		x, z = z, x
	}
}

// Lathe spins an outline about the Y axis: radius, height, radius, height and so on, from the bottom up.
func (o Object) Lathe(material *Material, outline ...float64) {
	const sides = 14
	points := slices.Collect(slices.Chunk(outline, 2))
	for side := range sides {
		sinA, cosA := sincos(360 * float64(side) / sides)
		sinB, cosB := sincos(360 * float64(side+1) / sides)
		for i, top := range points[1:] {
			r0, y0, r1, y1 := points[i][0], points[i][1], top[0], top[1]
			o.Face(material, V(r0*sinA, y0, r0*cosA), V(r0*sinB, y0, r0*cosB), V(r1*sinB, y1, r1*cosB), V(r1*sinA, y1, r1*cosA))
		}
	}
}

// Shadow adds an unseen box that stands on the origin and blocks light.
func (o Object) Shadow(width, height, depth float64) {
	box := around(o.world(V(-width/2, 0, -depth/2)), o.world(V(width/2, height, depth/2)))
	o.scene.blockers = append(o.scene.blockers, blocker{box, o.id})
}

// Light adds a lamp at the origin.
func (o Object) Light(colour Vec, halo float64) {
	o.scene.lights = append(o.scene.lights, light{o.at, colour, halo, o.zone})
}
