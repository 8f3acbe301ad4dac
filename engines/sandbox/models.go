package sandbox

import "github.com/brewrun/brewrun/engines/sandbox/render"

func drawBrewer(o render.Object, _ scenery) {
	o.Shadow(0.45, 1.6, 0.45)
	o.Lathe(green, 0.36, 0, 0.31, 0.6, 0.25, 0.95, 0.27, 1.25, 0.2, 1.36, 0.06, 1.42)
	o.Lathe(timber, 0.27, 0.9, 0.265, 0.98)
	o.At(0, 0.3, 0.345).Tilt(-6.5).Box(linen, 0.34, 0.62, 0.02)
	o.At(0, 0.9, 0.28).Box(gold, 0.08, 0.08, 0.02)
	head := o.At(0, 1.4, 0)
	head.Lathe(skin, 0.06, 0, 0.13, 0.07, 0.15, 0.17, 0.13, 0.28)
	head.Lathe(timber, 0, 0.26, 0.27, 0.25, 0.14, 0.29, 0.11, 0.44, 0, 0.45)
	head.At(0, 0.11, 0.1).Tilt(170).Lathe(linen, 0, 0, 0.1, 0.02, 0.08, 0.13, 0, 0.27)
	head.At(0, 0.12, 0.15).Box(skin, 0.045, 0.055, 0.06)
	for _, side := range []float64{-1, 1} {
		head.At(side*0.055, 0.18, 0.135).Box(iron, 0.028, 0.028, 0.02)
		arm := o.At(side*0.3, 1.3, 0).Tilt(150 - side*15)
		arm.Lathe(green, 0, -0.03, 0.07, 0.02, 0.08, 0.42, 0, 0.42)
		arm.Lathe(skin, 0.045, 0.42, 0.055, 0.49, 0, 0.54)
	}
	drawMug(o.At(0.3, 0.88, 0.44))
}

func drawMug(o render.Object) {
	o.Lathe(copper, 0, 0, 0.07, 0, 0.06, 0.15)
	o.Lathe(linen, 0.06, 0.15, 0.065, 0.18, 0, 0.21)
}

func drawChest(o render.Object, look scenery) {
	wood := oak
	if look.bug == bugVisual {
		wood = missing
	}
	o.Shadow(1, 0.6, 0.6)
	o.Box(wood, 1, 0.48, 0.62)
	hinge := o.At(0, 0.48, -0.31)
	if look.chestOpen {
		hinge = hinge.Tilt(-105)
		o.At(0, 0.48, 0).Box(iron, 0.9, 0.006, 0.52)
		o.At(0, 0.48, 0).Lathe(coins, 0.25, 0, 0.13, 0.07, 0, 0.1)
		o.At(0.29, 0.48, 0.08).Lathe(coins, 0.14, 0, 0, 0.06)
		o.At(-0.28, 0.48, -0.05).Lathe(coins, 0.16, 0, 0, 0.07)
		o.At(0, 0.72, 0.1).Light(render.V(0.9, 0.6, 0.12), 0.5)
	}
	lid := hinge.At(0, 0, 0.31)
	lid.Box(wood, 1.02, 0.12, 0.64)
	lid.At(0, 0.12, 0).Box(wood, 1.02, 0.07, 0.44)
	lid.At(0, -0.1, 0.33).Box(gold, 0.12, 0.17, 0.03)
	for _, x := range []float64{-0.34, 0.34} {
		o.At(x, 0, 0).Box(iron, 0.08, 0.475, 0.65)
		lid.At(x, -0.004, 0).Box(iron, 0.08, 0.135, 0.67)
		lid.At(x, 0.12, 0).Box(iron, 0.08, 0.085, 0.47)
	}
}

func drawStaves(o render.Object) {
	o.Lathe(oak, 0, 0, 0.32, 0, 0.39, 0.3, 0.4, 0.5, 0.39, 0.7, 0.32, 1, 0.29, 1, 0.29, 0.96, 0, 0.96)
	o.Lathe(iron, 0.365, 0.15, 0.385, 0.23)
	o.Lathe(iron, 0.385, 0.77, 0.365, 0.85)
}

func drawBarrel(o render.Object, _ scenery) {
	o.Shadow(0.6, 1, 0.6)
	drawStaves(o)
}

func drawCask(o render.Object, _ scenery) {
	o.Shadow(0.7, 1.1, 0.9)
	o.At(0, 0, -0.3).Box(timber, 0.8, 0.5, 0.12)
	o.At(0, 0, 0.3).Box(timber, 0.8, 0.5, 0.12)
	drawStaves(o.At(0, 0.78, -0.5).Tilt(90))
	o.At(0, 0.62, 0.54).Box(gold, 0.04, 0.04, 0.18)
	o.At(0, 0.55, 0.61).Box(gold, 0.03, 0.17, 0.03)
}

func drawWell(o render.Object, look scenery) {
	o.Shadow(1.25, 0.75, 1.25)
	o.Lathe(stone, 0.8, 0, 0.8, 0.65, 0.86, 0.65, 0.86, 0.78, 0.62, 0.78, 0.62, 0.5)
	o.Lathe(water, 0.62, 0.56, 0, 0.56)
	o.At(-0.72, 0.78, 0).Box(timber, 0.12, 1.15, 0.12)
	o.At(0.72, 0.78, 0).Box(timber, 0.12, 1.15, 0.12)
	o.At(-0.9, 1.75, 0).Turn(90).Tilt(90).Lathe(pine, 0, 0, 0.07, 0, 0.07, 1.8, 0, 1.8)
	o.At(0, 1.25, 0.06).Box(linen, 0.02, 0.5, 0.02)
	o.At(0, 1, 0.06).Lathe(oak, 0, 0, 0.11, 0, 0.15, 0.26, 0.13, 0.26, 0.1, 0.05)
	o.At(0, roomHeight-0.01, 0).Lathe(sky, 0, 0, 0.5, 0)
	daylight := render.V(1.5, 2.4, 3.8)
	if look.night {
		daylight = render.V(0.6, 1.3, 3.4)
	}
	o.At(0, 2.5, 0.3).Light(daylight, 0)
}

func drawDoor(o render.Object, look scenery) {
	swing := 85.0
	if !look.doorOpen {
		swing = 0
		o.Shadow(2.4, doorwayHeight+0.2, 0.4)
	}
	for _, side := range []float64{-1, 1} {
		leaf := o.At(side*0.98, 0, 0.25).Turn(-side*swing).At(-side*0.49, 0, 0)
		leaf.Box(oak, 0.98, doorwayHeight, 0.1)
		leaf.At(0, 0.4, 0).Box(iron, 0.97, 0.12, 0.13)
		leaf.At(0, 1.75, 0).Box(iron, 0.97, 0.12, 0.13)
		leaf.At(-side*0.4, 1, 0).Box(gold, 0.15, 0.26, 0.15)
	}
}

func drawPedestal(o render.Object, look scenery) {
	o.Shadow(0.5, 0.9, 0.5)
	o.Lathe(stone, 0.5, 0, 0.5, 0.12, 0.27, 0.2, 0.22, 0.8, 0.38, 0.9, 0.38, 0.97, 0, 0.97)
	o.At(0, 2.4, 1).Light(render.V(0.5, 1.7, 1.6), 0)
	if look.yeastThere {
		o.At(0, 0.97, 0).Lathe(flame, 0.08, 0, 0.16, 0.1, 0.16, 0.22, 0.07, 0.32, 0.07, 0.36)
		o.At(0, 1.33, 0).Lathe(oak, 0.085, 0, 0.085, 0.06, 0, 0.06)
		o.At(0, 1.2, 0).Light(render.V(3, 2.1, 0.4), 0.8)
	}
}

func drawKettle(o render.Object, _ scenery) {
	o.Shadow(1.1, 1.5, 1.1)
	o.Lathe(stone, 0.78, 0, 0.78, 0.55, 0.6, 0.56)
	o.Lathe(copper, 0.6, 0.55, 0.72, 0.8, 0.72, 1.15, 0.55, 1.48, 0.24, 1.72, 0.11, 2.05, 0.11, roomHeight)
	o.Lathe(gold, 0.735, 0.94, 0.735, 1.01)
	o.At(0, 0.08, 0.74).Box(flame, 0.36, 0.26, 0.1)
	o.At(0, 0.25, 1).Light(render.V(1.6, 0.55, 0.1), 0.5)
}

func drawTable(o render.Object, _ scenery) {
	o.At(0, 0.6, 0).Shadow(1.4, 0.2, 0.8)
	o.At(0, 0.72, 0).Box(pine, 1.4, 0.07, 0.8)
	o.At(-0.55, 0, 0).Box(timber, 0.1, 0.72, 0.6)
	o.At(0.55, 0, 0).Box(timber, 0.1, 0.72, 0.6)
	drawMug(o.At(-0.3, 0.79, 0.1))
	drawBottle(o.At(0.25, 0.79, -0.1), green)
}

func drawBottle(o render.Object, glass *render.Material) {
	o.Lathe(glass, 0.07, 0, 0.07, 0.19, 0.025, 0.26, 0.025, 0.35)
}

func drawShelves(o render.Object, _ scenery) {
	o.At(-0.8, 0, 0).Box(timber, 0.07, 2, 0.4)
	o.At(0.8, 0, 0).Box(timber, 0.07, 2, 0.4)
	glasses := []*render.Material{green, copper, blue, linen}
	for shelf := range 3 {
		board := o.At(0, 0.5+0.55*float64(shelf), 0)
		board.Box(pine, 1.6, 0.05, 0.38)
		for place := range 5 {
			if kind := (place*place + 2*shelf + place) % 5; kind < len(glasses) {
				drawBottle(board.At(0.28*float64(place-2), 0.05, 0.04), glasses[kind])
			}
		}
	}
}

func drawCrates(o render.Object, _ scenery) {
	o.Shadow(1.7, 0.85, 0.85)
	o.Shadow(0.8, 1.6, 0.8)
	for _, crate := range []render.Object{o.At(-0.47, 0, 0), o.At(0.47, 0, 0.05).Turn(6), o.At(0.05, 0.85, 0).Turn(-14)} {
		crate.Box(pine, 0.82, 0.84, 0.82)
		crate.Box(oak, 0.86, 0.1, 0.86)
		crate.At(0, 0.75, 0).Box(oak, 0.86, 0.1, 0.86)
	}
}

func drawPillar(o render.Object, _ scenery) {
	o.Shadow(0.45, roomHeight, 0.45)
	o.Lathe(stone, 0.38, 0, 0.38, 0.25, 0.26, 0.35, 0.24, 2.55, 0.4, 2.75, 0.4, roomHeight)
}

func drawRug(o render.Object, _ scenery) {
	o.Box(gold, 2, 0.01, 2.8)
	o.Box(red, 1.88, 0.016, 2.68)
}

func drawTorch(o render.Object, look scenery) {
	firelight := render.V(2.6, 1.35, 0.48)
	if look.night {
		firelight = firelight.Scale(0.45)
	}
	o.At(0, 1.55, 0.02).Box(iron, 0.12, 0.24, 0.04)
	stick := o.At(0, 1.55, 0.03).Tilt(25)
	stick.Lathe(timber, 0.02, 0, 0.035, 0.36, 0.07, 0.44, 0, 0.44)
	o.At(0, 1.94, 0.215).Lathe(flame, 0.04, 0, 0.075, 0.07, 0.045, 0.17, 0, 0.29)
	o.At(0, 2.05, 0.3).Light(firelight, 0.55)
}
