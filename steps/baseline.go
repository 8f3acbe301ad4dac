package steps

import (
	"image"

	"github.com/brewrun/brewrun/engines"
)

// Baselines compares a step's latest attachment with what is kept beside the campaign.
// A mismatch is not an error here: it fails the scenario, which goes on to its other baselines.
type Baselines interface {
	Image(frame image.Image, how ImageBaseline) error
	State(ignore []string) error
}

// ImageBaseline is the attributes with which a step's images are compared.
type ImageBaseline struct {
	Baseline       bool     `json:"baseline,omitempty" doc:"In a campaign: fail unless it looks like its baseline."`
	Tolerance      float64  `json:"tolerance,omitempty" min:"0" max:"0.5" doc:"The share of pixels that may differ from the baseline, such as 0.001. The default is none. Any other value also leaves anti-aliased edges out."`
	ColorTolerance *float64 `json:"color_tolerance,omitempty" min:"0" max:"0.5" doc:"How far a pixel's colour may be off before it differs. The default is 0.03."`
	Mask           []Region `json:"mask,omitempty" doc:"Rectangles, in pixels from the top left, that are not compared with the baseline."`
}

// Region is a rectangle of an image.
type Region struct {
	X      int `json:"x" min:"0"`
	Y      int `json:"y" min:"0"`
	Width  int `json:"width" min:"1" max:"8192"`
	Height int `json:"height" min:"1" max:"8192"`
}

// Check refuses attributes that would have no effect.
func (b ImageBaseline) Check() error {
	if !b.Baseline && (b.Tolerance != 0 || b.ColorTolerance != nil || b.Mask != nil) {
		return engines.Invalid("", "tolerance, color_tolerance and mask apply to a baseline. Add baseline = true.")
	}
	return nil
}

func (b ImageBaseline) compare(env *Env, frame image.Image) error {
	switch {
	case !b.Baseline:
		return nil
	case env.Baselines == nil:
		return errNoBaselines()
	}
	return env.Baselines.Image(frame, b)
}

func errNoBaselines() error {
	return engines.Errorf(engines.CodeUnsupported, "only a campaign's scenario has baselines").WithHint("Leave baseline out here.")
}
