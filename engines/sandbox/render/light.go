package render

import "math"

const (
	luxelsPerMetre = 7
	lightReach     = 8.0
	// penumbra is the width of a shadow's edge, and crevice that of the darkness in a corner, in metres.
	penumbra = 0.3
	crevice  = 0.35
)

// lightmap is the colour of a lit face, on a grid in the face's own plane.
type lightmap struct {
	u0, v0, perU, perV float64
	columns, rows      int
	luxels             []Vec
	texture            *[textureLevels][]float32
}

func (m *lightmap) at(u, v float64) Vec {
	x, y := max((u-m.u0)*m.perU, 0), max((v-m.v0)*m.perV, 0)
	column, row := min(int(x), m.columns-2), min(int(y), m.rows-2)
	x, y = x-float64(column), y-float64(row)
	lower := m.luxels[row*m.columns+column:]
	upper := lower[m.columns:]
	return lower[0].Scale((1 - x) * (1 - y)).Add(lower[1].Scale(x * (1 - y))).Add(upper[0].Scale((1 - x) * y)).Add(upper[1].Scale(x * y))
}

// lamp is a light together with what may stand between it and one face.
type lamp struct {
	light
	blockers []bounds
}

func (s *Scene) bake(f *face) *lightmap {
	flat := make([]Vec, len(f.corners))
	for i, corner := range f.corners {
		flat[i] = V(corner.dot(f.u), corner.dot(f.v), corner.dot(f.normal))
	}
	extent := around(flat...)
	size := extent.high.Sub(extent.low)
	m := &lightmap{u0: extent.low.X, v0: extent.low.Y, columns: int(size.X*luxelsPerMetre+0.01) + 2, rows: int(size.Y*luxelsPerMetre+0.01) + 2}
	m.perU, m.perV = float64(m.columns-1)/size.X, float64(m.rows-1)/size.Y
	if f.material.Texture != nil {
		m.texture = f.material.Texture.levels()
	}
	lamps, near := s.surroundings(f)
	m.luxels = make([]Vec, m.columns*m.rows)
	for i := range m.luxels {
		m.luxels[i] = f.material.Colour
		if !f.material.Glow {
			u, v := m.u0+float64(i%m.columns)/m.perU, m.v0+float64(i/m.columns)/m.perV
			point := f.u.Scale(u).Add(f.v.Scale(v)).Add(f.normal.Scale(extent.low.Z + 0.01))
			m.luxels[i] = m.luxels[i].times(s.shine(point, f.normal, lamps, near))
		}
	}
	return m
}

// surroundings picks the lights and blockers that can matter to a face.
func (s *Scene) surroundings(f *face) (lamps []lamp, near []bounds) {
	box := around(f.corners...)
	var ahead []bounds
	for _, b := range s.blockers {
		farthest := V(max(b.low.X*f.normal.X, b.high.X*f.normal.X), max(b.low.Y*f.normal.Y, b.high.Y*f.normal.Y), max(b.low.Z*f.normal.Z, b.high.Z*f.normal.Z))
		if b.object != f.object && farthest.X+farthest.Y+farthest.Z > f.corners[0].dot(f.normal)+0.01 {
			ahead = append(ahead, b.bounds)
			if b.gap(box) < 2*crevice {
				near = append(near, b.bounds)
			}
		}
	}
	for _, source := range s.lights {
		if box.gap(around(source.at)) > lightReach {
			continue
		}
		next, beam := lamp{light: source}, around(box.low, box.high, source.at)
		for _, b := range ahead {
			if b.gap(beam) < penumbra {
				next.blockers = append(next.blockers, b)
			}
		}
		lamps = append(lamps, next)
	}
	return lamps, near
}

func (s *Scene) shine(point, normal Vec, lamps []lamp, near []bounds) Vec {
	total := s.Ambient.Scale(1 + 0.25*normal.Y + 0.12*normal.X)
	for _, source := range lamps {
		ray := source.at.Sub(point)
		distance := ray.Length()
		// Light wraps a little way round, in place of what would bounce.
		facing := (ray.dot(normal)/distance + 0.25) / 1.25
		if facing <= 0 || distance >= lightReach {
			continue
		}
		strength := facing * (1 - distance/lightReach) / (1 + 0.4*distance*distance)
		total = total.Add(source.colour.Scale(strength * clearness(point, ray, distance, source.blockers)))
	}
	probe := around(point.Add(normal.Scale(crevice)))
	for _, b := range near {
		total = total.Scale(0.5 + 0.5*min(b.gap(probe)/crevice, 1))
	}
	return total
}

// clearness is how much light gets along a ray. How narrowly the ray misses or cuts a box gives the soft edge.
func clearness(from, ray Vec, distance float64, blockers []bounds) float64 {
	const tiny = 1e-9
	inverse, through := V(1/(ray.X+tiny), 1/(ray.Y+tiny), 1/(ray.Z+tiny)), 1.0
	for _, b := range blockers {
		low, high := b.low.Sub(from).times(inverse), b.high.Sub(from).times(inverse)
		entries, exits := low.least(high), low.most(high)
		entry, exit := max(entries.X, entries.Y, entries.Z), min(exits.X, exits.Y, exits.Z)
		if exit > 0 && entry < 1 {
			if through *= math.Min((entry-exit)*distance/penumbra+0.7, 1); through <= 0 {
				return 0
			}
		}
	}
	return through
}
