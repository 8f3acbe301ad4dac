package engines

import "context"

// Keystroke is one key, pressed and released.
type Keystroke struct {
	// Key is a character or a name such as "Enter" or "ArrowUp", after any
	// modifiers: "Control+s". An engine also takes its own key names.
	Key string `json:"key"`
	// Duration is how much game time the key is held for; zero is a tap.
	Duration Duration `json:"duration,omitempty"`
}

// Presser presses a key.
type Presser interface {
	Press(ctx context.Context, key Keystroke) error
}

// Locator names something on screen, by its text or by a selector.
type Locator struct {
	Text string `json:"text,omitempty"`
	// Selector is CSS on the web, and the engine's own object path elsewhere.
	Selector string `json:"selector,omitempty"`
	// Exact keeps Text from matching part of a label.
	Exact bool `json:"exact,omitempty"`
}

// Click is a locator, or else X and Y: pixels from the top left of a capture.
type Click struct {
	Locator
	X *float64 `json:"x,omitempty"`
	Y *float64 `json:"y,omitempty"`
}

// Clicker clicks. A locator must match one thing that a player could click.
type Clicker interface {
	Click(ctx context.Context, click Click) error
}

// Filler sets an input of the latest view. The value is a bool for a checkbox
// or radio button, one of Options for a select, and otherwise a string.
type Filler interface {
	Fill(ctx context.Context, input Input, value any) error
}

// Element is something on screen.
type Element struct {
	// Kind is link, button, input, dialog or text.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Selector finds this element alone.
	Selector string `json:"selector"`
	// X and Y are its middle.
	X int `json:"x"`
	Y int `json:"y"`
	// Unavailable says why a player could not use it now.
	Unavailable string `json:"unavailable,omitempty"`
}

// Finder searches the whole screen, and changes nothing. An empty locator
// lists the controls and dialogs.
type Finder interface {
	Find(ctx context.Context, locator Locator) ([]Element, error)
}

// MaxFileSize limits a file that goes into or comes out of a game.
const MaxFileSize = 32 << 20

// File goes into or comes out of a game. Its name is the game's text, not a safe path.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	// Seq counts a session's downloads from 1.
	Seq int `json:"-"`
}

// Uploader gives the game a file, through the file input or the button that
// the locator names. An empty locator means the only file input.
type Uploader interface {
	Upload(ctx context.Context, through Locator, file File) error
}

// Downloader returns the files that the game has offered and it still holds, oldest first.
type Downloader interface {
	Downloads(ctx context.Context) ([]File, error)
}
