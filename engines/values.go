package engines

import (
	"fmt"
	"time"
)

// Path is an attribute naming a file. It is written relative to the campaign
// file that names it, and is absolute once decoded.
type Path string

// Secret is an attribute that is masked in every output.
type Secret string

// Duration is an attribute written as text, such as "5s".
type Duration time.Duration

// Std returns the duration as the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string { return time.Duration(d).String() }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf(`%q is not a positive duration such as "500ms", "5s" or "2m"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// Vector is a position in the engine's own axes and units.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

func (v Vector) String() string { return fmt.Sprintf("(%.2f, %.2f, %.2f)", v.X, v.Y, v.Z) }
