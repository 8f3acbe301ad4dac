package steps

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"

	"github.com/brewrun/brewrun/engines"
)

const mostYaws = 36

type orbitArgs struct {
	Target         string    `json:"target" doc:"The object to circle, by its path in the scene."`
	Yaws           []float64 `json:"yaws,omitempty" doc:"Angles around it in degrees, at most 36. The default is 0, 90, 180 and 270."`
	Pitch          *float64  `json:"pitch,omitempty" min:"-90" max:"90" doc:"Degrees above the horizon. The default is 25."`
	Distance       float64   `json:"distance,omitempty" min:"0" doc:"The camera's distance. The default is the engine's."`
	AllowBlank     bool      `json:"allow_blank,omitempty" doc:"Accept frames of one colour."`
	AllowIdentical bool      `json:"allow_identical,omitempty" doc:"Accept the same image from different angles."`
	ImageBaseline
}

func (a orbitArgs) Check() error {
	if a.Yaws != nil && (len(a.Yaws) == 0 || len(a.Yaws) > mostYaws) {
		return engines.Invalid("yaws", "Give between 1 and %d yaws.", mostYaws)
	}
	return a.ImageBaseline.Check()
}

func (a orbitArgs) Describe() string { return Quote(a.Target) }

func (a orbitArgs) shots() []engines.Shot {
	yaws, pitch := a.Yaws, 25.0
	if yaws == nil {
		yaws = []float64{0, 90, 180, 270}
	}
	if a.Pitch != nil {
		pitch = *a.Pitch
	}
	shots := make([]engines.Shot, len(yaws))
	for i, yaw := range yaws {
		shots[i] = engines.Shot{Target: a.Target, Yaw: yaw, Pitch: pitch, Distance: a.Distance}
	}
	return shots
}

type orbited struct {
	Sheet  string   `json:"sheet" doc:"The contact sheet, within the output folder."`
	Images []string `json:"images" doc:"One image for each yaw."`
}

var _ = standard(Spec{
	Name: "orbit",
	Doc: "Photograph a target from several angles with a free camera, without moving the player. It keeps an image for each yaw and a contact sheet, " +
		"and fails on a frame of one colour or if two angles give the same image.",
	Class: Read,
	Needs: Has[engines.Orbiter],
}, func(ctx context.Context, env *Env, args orbitArgs) (result orbited, err error) {
	orbiter, _ := Ability[engines.Orbiter](env.Game, "orbit")
	shots := args.shots()
	sheet := contactSheet{count: len(shots)}
	yawOf := map[[sha256.Size]byte]float64{}
	next := unpack(orbiter.Orbit(ctx, shots[0]))
	for i, shot := range shots {
		// The game draws the next shot while this one is unpacked.
		taken := next
		if i+1 < len(shots) && taken.data != nil {
			next = unpack(orbiter.Orbit(ctx, shots[i+1]))
		}
		data := taken.data
		frame, err := taken.frame()
		if err != nil {
			return result, err
		}
		caption := fmt.Sprintf("yaw %g°", shot.Yaw)
		path, err := env.Recorder.Attach(Attachment{Kind: AttachShot, Suffix: fmt.Sprintf("-yaw%g.png", shot.Yaw), Caption: caption, Data: data})
		if err == nil && !args.AllowBlank {
			err = checkNotBlank(frame)
		}
		if err != nil {
			return result, err
		}
		digest := sha256.Sum256(data)
		if other, seen := yawOf[digest]; seen && !args.AllowIdentical && math.Mod(other-shot.Yaw, 360) != 0 {
			return result, engines.Errorf(engines.CodeStaleFrame, "yaws %g and %g gave the same image", other, shot.Yaw).
				WithHint("The camera did not move, or the frame is stale. If the scene really is the same from both, set allow_identical = true.")
		}
		if err := args.compare(env, frame); err != nil {
			return result, err
		}
		yawOf[digest] = shot.Yaw
		result.Images = append(result.Images, path)
		sheet.add(frame, caption)
	}
	data, err := sheet.encode()
	if err != nil {
		return result, err
	}
	result.Sheet, err = env.Recorder.Attach(Attachment{Kind: AttachSheet, Suffix: "-sheet.png", Caption: args.Target, Data: data, Picture: sheet.canvas})
	return result, err
})
