package twine

import (
	"net/url"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const (
	// Under a second, so that a choice which lasts one second can still be taken.
	defaultSettle   = 900 * time.Millisecond
	longestSettle   = time.Minute
	largestViewport = 8192
)

var hostPattern = engines.Pattern(`^((\*\.)?[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?$`)

// Config is a game block's attributes for this engine.
type Config struct {
	Path       engines.Path     `json:"path,omitempty" doc:"The story's HTML file, or a folder that holds it."`
	URL        string           `json:"url,omitempty" doc:"The address of a game that is served. With a launch block, one with no port gets brewrun.port."`
	Seed       int64            `json:"seed,omitempty" doc:"Makes every random roll repeat."`
	Viewport   Viewport         `json:"viewport,omitzero" doc:"The size of the page, in pixels."`
	AllowHosts []string         `json:"allow_hosts,omitempty" doc:"Other hosts that the game may load from, such as \"*.example.com\"."`
	RealTime   bool             `json:"real_time,omitempty" doc:"Let the game keep real time, and skip nothing."`
	Settle     engines.Duration `json:"settle,omitempty" doc:"The game time that passes after each action."`
	Answers    []string         `json:"answers,omitempty" doc:"What to type into native prompts, in order; \"OK\" or \"Cancel\" answers a confirm."`
	Browser    string           `json:"browser,omitempty" doc:"The name or absolute path of Chrome, Chromium or Edge."`
	BrowserURL engines.Secret   `json:"browser_url,omitempty" doc:"The DevTools address of a browser that is already running."`

	engine *engine
}

// Viewport is the size of the page.
type Viewport struct {
	Width  int `json:"width" doc:"Pixels across."`
	Height int `json:"height" doc:"Pixels down."`
}

// Check implements engines.Config.
func (c *Config) Check(launched bool) error {
	var problems engines.Problems
	switch {
	case c.Path == "" && c.URL == "":
		problems.Add("path", "A web game needs path, naming its HTML file or folder, or url.")
	case c.Path != "" && c.URL != "":
		problems.Add("url", "Give path or url, not both.")
	case c.URL != "" && !isAddress(c.URL, "http", "https"):
		problems.Add("url", "%q is not an http or https address. For a file, use path.", c.URL)
	case c.Path != "":
		if _, err := storyFile(string(c.Path)); err != nil {
			problems.Add("path", "%s", err)
		}
		if launched {
			problems.Add("path", "A story in a file needs no launch block. To launch a server, give its address as url.")
		}
	}
	if min(c.Viewport.Width, c.Viewport.Height) < 1 || max(c.Viewport.Width, c.Viewport.Height) > largestViewport {
		problems.Add("viewport", "Width and height must each be from 1 to %d pixels.", largestViewport)
	}
	if c.Settle.Std() > longestSettle {
		problems.Add("settle", "It can be at most %s. Use the advance step for longer.", longestSettle)
	}
	for _, host := range c.AllowHosts {
		if !hostPattern().MatchString(host) {
			problems.Add("allow_hosts", `%q is not a host such as "example.com", "*.example.com" or "localhost:8080".`, host)
		}
	}
	if c.BrowserURL != "" && c.Browser != "" {
		problems.Add("browser_url", "Give browser or browser_url, not both.")
	} else if c.BrowserURL != "" && !isAddress(string(c.BrowserURL), "ws", "wss", "http", "https") {
		problems.Add("browser_url", `It must be a DevTools address such as "ws://127.0.0.1:9222".`)
	}
	return problems.Err()
}

func isAddress(text string, schemes ...string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && slices.Contains(schemes, address.Scheme)
}

// Identity implements engines.Shared. Only one launched server can listen on a fixed port.
func (c *Config) Identity(launched bool) string {
	if address, err := url.Parse(c.URL); launched && err == nil && address.Port() != "" {
		return "web " + address.Host
	}
	return ""
}

// GameSeed implements engines.Seeded.
func (c *Config) GameSeed() int64 { return c.Seed }

// Prototype implements engines.Config.
func (c *Config) Prototype() engines.Session { return &session{config: c} }
