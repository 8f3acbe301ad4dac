package unrealtest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"
)

const keptLog = 3000

type actor struct {
	label      string
	at         [3]float64
	properties object
	// inventory is its one component's properties.
	inventory object
}

func (a *actor) name() string { return "BP_" + a.label + "_C_0" }

// Game is the level that is being edited, and its copy in play.
type Game struct {
	// WalkEnds makes walks end this way, half way there.
	WalkEnds string
	// ScriptErrors are raised during walks.
	ScriptErrors []string
	// Jammed keeps the chest from opening, and CameraLocked the free camera from moving.
	Jammed, CameraLocked bool

	options         Options
	levelName       string
	level, play     []*actor
	ejected, paused bool
	frameLength     float64
	uptime          float64
	log             []string
}

func cellar() []*actor {
	return []*actor{
		{label: "Player", at: [3]float64{0, 0, 90}, properties: object{"Health": 100, "Seconds": 0.0, "Jumps": 0}, inventory: object{"Items": []string{}}},
		{label: "Chest", at: [3]float64{600, 200, 40}, properties: object{"bOpen": false}},
		{label: "FarDoor", at: [3]float64{30000, 0, 90}},
		{label: "Barrel"}, {label: "Barrel"},
	}
}

func newGame(options Options) *Game {
	game := &Game{options: options, levelName: "Cellar", level: append(cellar(), &actor{label: "EditorNote"})}
	game.Log("LogLinker", "Error", "an old complaint")
	return game
}

// Stop ends play, as the editor's own button does.
func (g *Game) Stop() { g.play, g.ejected, g.paused, g.frameLength = nil, false, false, 0 }

// Restart forgets what a new editor process would not know.
func (g *Game) Restart() {
	g.Stop()
	g.log, g.uptime = nil, 0
	g.Log("LogInit", "Display", "starting")
}

// Log writes a line.
func (g *Game) Log(category, verbosity, message string) {
	g.uptime += 0.004
	g.log = append(g.log[max(0, len(g.log)+1-keptLog):], fmt.Sprintf("[%.3f] %s: %s: %s", g.uptime, category, verbosity, message))
	if file, err := os.OpenFile(g.options.LogFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		defer file.Close()
		_, _ = fmt.Fprintf(file, "[2026.04.17-10.00.00:000][  7]%s: %s%s\r\n", category, strings.TrimPrefix(verbosity+": ", "Log: "), message)
	}
}

func (g *Game) path(a *actor) string {
	prefix := ""
	if slices.Contains(g.play, a) {
		prefix = "UEDPIE_0_"
	}
	return fmt.Sprintf("/Game/Maps/%s%s.%[2]s:PersistentLevel.%s", prefix, g.levelName, a.name())
}

func (g *Game) matches(a *actor, name string) bool {
	return strings.EqualFold(a.label, name) || strings.EqualFold(a.name(), name) || g.path(a) == name
}

func (g *Game) find(name string, worlds ...[]*actor) *actor {
	for _, a := range slices.Concat(worlds...) {
		if g.matches(a, name) {
			return a
		}
	}
	return nil
}

func (g *Game) offersOpen() bool {
	return apart(g.play[0].at, g.play[1].at) < 200 && g.play[1].properties["bOpen"] == false
}

func apart(a, b [3]float64) float64 { return math.Hypot(a[0]-b[0], a[1]-b[1]) }

func vector(at [3]float64) object { return object{"x": at[0], "y": at[1], "z": at[2]} }

func point(value any) [3]float64 {
	axes, _ := value.(object)
	return [3]float64{number(axes, "x", 0), number(axes, "y", 0), number(axes, "z", 0)}
}

// picture draws each actor as a square, as a camera at this place and heading would see it.
func (g *Game) picture(from [3]float64, yaw float64) []byte {
	const width, height = 96, 54
	frame := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			heading := yaw + float64(x-width/2)*90/width
			shade := color.RGBA{uint8(90 + 60*math.Sin(heading*math.Pi/180)), uint8(40 + 2*y), uint8(110 + 60*math.Cos(heading*math.Pi/180)), 255}
			for _, a := range g.play[1:2] {
				off := math.Remainder(math.Atan2(a.at[1]-from[1], a.at[0]-from[0])*180/math.Pi-heading, 360)
				if size := 2500 / max(apart(a.at, from), 100); math.Abs(off) < size && math.Abs(float64(y-height/2)) < size {
					shade = color.RGBA{200, 150, 60, 255}
				}
			}
			frame.SetRGBA(x, y, shade)
		}
	}
	var encoded bytes.Buffer
	if g.options.Direct {
		_ = jpeg.Encode(&encoded, frame, nil)
	} else {
		_ = png.Encode(&encoded, frame)
	}
	return encoded.Bytes()
}
