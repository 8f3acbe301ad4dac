package render

import "sync"

// A texture repeats every two metres, and has smaller copies for what is far away.
const (
	textureSize    = 256
	texelsPerMetre = textureSize / 2
	textureLevels  = 5
)

// Texture is a pattern of brightness, painted on first use.
type Texture struct {
	levels func() *[textureLevels][]float32
}

func newTexture(paint func(x, y int) float64) *Texture {
	return &Texture{levels: sync.OnceValue(func() *[textureLevels][]float32 {
		var levels [textureLevels][]float32
		for level := range levels {
			size := textureSize >> level
			levels[level] = make([]float32, size*size)
			for i := range levels[level] {
				if x, y := i%size, i/size; level == 0 {
					levels[0][i] = float32(paint(x, y))
				} else {
					finer := levels[level-1][4*y*size+2*x:]
					levels[level][i] = (finer[0] + finer[1] + finer[2*size] + finer[2*size+1]) / 4
				}
			}
		}
		return &levels
	})}
}

// Blocks is masonry: staggered courses of blocks, whose sizes are in 128ths of a metre.
func Blocks(width, height int) *Texture {
	return newTexture(func(x, y int) float64 {
		row := y / height
		shifted := (x + row%2*width/2) % textureSize
		across, up := shifted%width, y%height
		worn := float64(min(across, up, width-1-across, height-1-up)) - 2*noise(x, y, 8, 8) + 0.6
		joint := min(max(worn/2, 0), 1)
		stone := 0.62 + 0.4*random(shifted/width, row) + 0.3*noise(x, y, 16, 16)
		if up > height-6 {
			stone += 0.15
		}
		return 0.3 + (stone-0.3)*joint
	})
}

// Planks is upright boards.
func Planks(width int) *Texture {
	return newTexture(func(x, y int) float64 {
		if x%width == 0 {
			return 0.4
		}
		return 0.6 + 0.35*random(x/width, 3) + 0.45*noise(x, y, 2, 64)
	})
}

// Checks is a chequer.
func Checks(size int, dark float64) *Texture {
	return newTexture(func(x, y int) float64 { return 1 - (1-dark)*float64((x/size+y/size)%2) })
}

func random(x, y int) float64 {
	mixed := uint32(x)*0x9E3779B1 ^ uint32(y)*0x85EBCA77
	mixed = (mixed ^ mixed>>15) * 0x2C1B3C6D
	return float64((mixed^mixed>>13)&0xFFFF) / 0xFFFF
}

// noise is smooth, from 0 to 1, and tiles.
func noise(x, y, cellWidth, cellHeight int) float64 {
	columns, rows := textureSize/cellWidth, textureSize/cellHeight
	column, row := x/cellWidth, y/cellHeight
	across, up := float64(x%cellWidth)/float64(cellWidth), float64(y%cellHeight)/float64(cellHeight)
	along := func(row int) float64 {
		return random(column, row)*(1-across) + random((column+1)%columns, row)*across
	}
	return along(row)*(1-up) + along((row+1)%rows)*up
}
