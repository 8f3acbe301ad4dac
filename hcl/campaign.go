// Package hcl turns campaign files into checked campaigns, and steps back into campaign text.
package hcl

import (
	"regexp"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// Options is what a campaign is loaded against.
type Options struct {
	Engines []engines.Engine
	Steps   steps.Registry
	// Dir is the absolute working directory.
	Dir string
	// Executable is the value of brewrun.executable.
	Executable string
	LookupEnv  func(name string) (string, bool)
	// Vars override VarFiles, which override BREWRUN_VAR_* in the environment.
	Vars     map[string]string
	VarFiles []string
	// Profile applies to each scenario that names none and whose game has it.
	Profile string
	// Conceal is told of every sensitive value, also while scenarios run.
	Conceal func(secret string)
	// Sensitive, if set, is told instead of those that come from variables, which a game may show.
	Sensitive SensitiveValues
	// Overlay holds file contents by absolute path, read in place of the disk.
	Overlay map[string][]byte
}

// Campaign is a checked file or folder. It is not modified after loading.
type Campaign struct {
	// Name is the file's or folder's name, without ".hcl".
	Name string
	// Path is the absolute file or folder, and Dir the folder.
	Path string
	Dir  string
	// Files are the absolute paths of everything read, includes too.
	Files []string
	// Folders are those of which every campaign file is read.
	Folders   []string
	Games     []*Game
	Leases    []*Lease
	Scenarios []*Scenario

	options   Options
	sources   map[string]*sourceFile
	variables map[string]*variable
	locals    map[string]*hclsyntax.Attribute
	flows     map[string]*hclsyntax.Block
	// flowSizes is how many steps each flow expands to.
	flowSizes map[string]int
	// asksAfterwards keeps what only the first planning of a repeat can tell.
	asksAfterwards map[repeatKey]bool
	// declarations are the places of the blocks that are not scenarios.
	declarations []hcl.Range
	globals      *hcl.EvalContext
	// loadFuel is what its expressions have left while it loads, and nil afterwards.
	loadFuel  *fuel
	plainVars map[string]any
}

// Game returns the named game, or nil.
func (c *Campaign) Game(name string) *Game { return named(c.Games, name) }

// Lease returns the named lease, or nil.
func (c *Campaign) Lease(name string) *Lease { return named(c.Leases, name) }

// Block is what every declaration has.
type Block struct {
	Name   string
	Source Source
}

func (b Block) blockName() string { return b.Name }

type declared interface{ blockName() string }

func named[T declared](all []T, name string) (found T) {
	if at := slices.IndexFunc(all, func(one T) bool { return one.blockName() == name }); at >= 0 {
		return all[at]
	}
	return found
}

// Names lists the names of games, leases, profiles or inputs.
func Names[T declared](all []T) []string {
	names := make([]string, len(all))
	for i, one := range all {
		names[i] = one.blockName()
	}
	return names
}

// Source is a place in a campaign.
type Source struct {
	// File is relative to the working directory where that is possible.
	File    string
	Line    int
	Excerpt string
}

// Lease is the terms of a window or of an agent's role.
type Lease struct {
	Block
	Description string           `json:"description,omitempty"`
	TTL         engines.Duration `json:"ttl,omitempty"`
	Wait        engines.Duration `json:"wait,omitempty"`
	Max         engines.Duration `json:"max,omitempty"`
	Allow       steps.Allow      `json:"allow,omitempty"`
	// Seat is the only one that its holder sees and plays, in a game with several.
	Seat string `json:"seat,omitempty"`
	// Spoilers lets an agent in this role see places that it has not visited.
	Spoilers bool `json:"spoilers,omitempty"`
}

// The terms of a lease that states none.
const (
	DefaultTTL  = 90 * time.Second
	DefaultWait = 5 * time.Minute
	DefaultMax  = time.Hour
)

// Invariant is a condition that is checked after every step.
type Invariant struct {
	Block
	That    *steps.Condition `json:"that"`
	When    *steps.Condition `json:"when,omitempty"`
	Message string           `json:"message,omitempty"`
}

// Rules is what a game or a scenario demands and excuses throughout.
type Rules struct {
	Invariants   []*Invariant
	IgnoreErrors []*regexp.Regexp `json:"ignore_errors,omitempty"`
}

// With returns both sets of rules.
func (r Rules) With(other Rules) Rules {
	return Rules{slices.Concat(r.Invariants, other.Invariants), slices.Concat(r.IgnoreErrors, other.IgnoreErrors)}
}
