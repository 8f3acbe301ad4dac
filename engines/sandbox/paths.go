package sandbox

import (
	"math"
	"slices"

	"github.com/brewrun/brewrun/engines/sandbox/render"
)

// Paths are found on a grid of points a quarter of a metre apart.
const (
	cellSize     = 0.25
	gridSize     = 4 * levelSize
	playerRadius = 0.2
)

// obstacles is all that decides where a player can stand.
type obstacles struct{ doorOpen, rubble bool }

func (o obstacles) allow(at render.Vec) bool {
	for _, dx := range [2]float64{-playerRadius, playerRadius} {
		for _, dz := range [2]float64{-playerRadius, playerRadius} {
			if tile := tileAt(at.X+dx, at.Z+dz); tile == rock || tile == 'w' && !o.doorOpen {
				return false
			}
		}
	}
	inTheWay := func(p prop) bool { return p.radius > 0 && p.at().Sub(at).Length() < p.radius+playerRadius }
	return !slices.ContainsFunc(props, inTheWay) && (!o.rubble || !inTheWay(rubble))
}

type grid [gridSize * gridSize]bool

func (o obstacles) grid() *grid {
	var open grid
	for cell := range open {
		open[cell] = o.allow(pointOf(cell))
	}
	return &open
}

func pointOf(cell int) render.Vec {
	return render.V(float64(cell%gridSize)*cellSize, 0, float64(cell/gridSize)*cellSize)
}

// routes leads from one point to every point that can be reached, nearest first.
type routes struct {
	reached  []int
	previous [gridSize * gridSize]int
}

func (open *grid) routesFrom(at render.Vec) *routes {
	start := int(math.Round(at.Z/cellSize))*gridSize + int(math.Round(at.X/cellSize))
	found := &routes{reached: append(make([]int, 0, len(open)), start)}
	found.previous[start] = start
	for i := 0; i < len(found.reached); i++ {
		cell := found.reached[i]
		for _, next := range [4]int{cell - gridSize, cell + gridSize, cell - 1, cell + 1} {
			if open[next] && found.previous[next] == 0 {
				found.previous[next] = cell
				found.reached = append(found.reached, next)
			}
		}
	}
	return found
}

// approach ends at the first point within standoff of the goal, or else as near as can be.
func (r *routes) approach(goal render.Vec, standoff float64) (end render.Vec, walked float64, arrived bool) {
	best, gap := r.reached[0], math.Inf(1)
	for _, cell := range r.reached {
		if distance := pointOf(cell).Sub(goal).Length(); distance < gap {
			if best, gap = cell, distance; gap <= standoff {
				break
			}
		}
	}
	for cell := best; r.previous[cell] != cell; cell = r.previous[cell] {
		walked += cellSize
	}
	return pointOf(best), walked, gap <= standoff
}
