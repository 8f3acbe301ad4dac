// Package sidecar plays games built on a PlayerThree SDK, with brewrun in the sidecar's place.
package sidecar

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

type engine struct{}

// New returns the engine.
func New() engines.Engine { return engine{} }

func (engine) Names() []string           { return []string{"sidecar"} }
func (engine) NewConfig() engines.Config { return &Config{} }

// Config is a sidecar game's own attributes.
type Config struct {
	Address     engines.Path     `json:"address,omitempty" doc:"Where to listen for a game that is started some other way: a socket's path, or a Windows named pipe."`
	Seat        string           `json:"seat,omitempty" doc:"The seat that steps act and look as, such as \"north/puller\". The default is the game's first agent seat."`
	Seats       []string         `json:"seats,omitempty" doc:"Every seat that brewrun holds, so that no bot plays it. The default is seat alone; [] only watches."`
	Match       Match            `json:"match,omitzero" doc:"Overrides what the game asks for: seed, options, teams, alliances, controllers and bot_level."`
	Clock       string           `json:"clock,omitempty" enum:"game,host" doc:"game (the default) plays the game's own match at its pace. host plays a second one as fast as the game can answer."`
	Order       string           `json:"order,omitempty" enum:"before_bots,after_bots" doc:"Whether a tick's choices land before the bots decide (the default) or after."`
	CallTimeout engines.Duration `json:"call_timeout,omitempty" doc:"How long the game may take over one call. The default is 5s."`
	KeepAlive   engines.Duration `json:"keep_alive,omitempty" doc:"How long the game is kept waiting for ticks before it is told that none have passed. The default is 10s."`
}

// Match is the part of a match that a campaign decides.
type Match struct {
	Seed        *int64                       `json:"seed,omitempty" min:"0"`
	Options     map[string]any               `json:"options,omitempty"`
	Teams       []string                     `json:"teams,omitempty"`
	Alliances   map[string][]string          `json:"alliances,omitempty"`
	Controllers map[string]map[string]string `json:"controllers,omitempty"`
	BotLevel    map[string]string            `json:"bot_level,omitempty"`
}

// Check implements engines.Config.
func (c *Config) Check(launched bool) error {
	var problems engines.Problems
	if !launched && c.Address == "" {
		problems.Add("address", "A sidecar game needs a launch block, or an address at which to wait for it.")
	}
	for _, team := range slices.Sorted(maps.Keys(c.Match.Controllers)) {
		for _, role := range slices.Sorted(maps.Keys(c.Match.Controllers[team])) {
			if controller := c.Match.Controllers[team][role]; !slices.Contains(host.Controllers, controller) {
				problems.Add("match", "The controller of %s/%s is %q, which is not one of %s.", team, role, controller, strings.Join(host.Controllers, ", "))
			}
		}
	}
	if err := vetSeat(c.Seat, c.Match.Teams); c.Seat != "" && err != nil {
		problems.Add("seat", "This cannot be a seat: %v.", err)
	}
	for _, seat := range c.Seats {
		if err := vetSeat(seat, c.Match.Teams); err != nil {
			problems.Add("seats", "This cannot be a seat: %v.", err)
		}
	}
	return problems.Err()
}

// vetSeat is what can be said of a seat's name before the game has declared its teams and roles.
func vetSeat(name string, teams []string) error {
	parts := strings.Split(name, "/")
	switch {
	case len(parts) > 2 || slices.ContainsFunc(parts, func(part string) bool { return !manifest.IsName(part) }):
		return engines.Errorf(engines.CodeBadArguments, "%q is not a team, a role or TEAM/ROLE", name)
	case len(parts) == 2 && teams != nil && !slices.Contains(teams, parts[0]):
		return engines.Errorf(engines.CodeBadArguments, "the team of %q is not one of %s", name, strings.Join(teams, ", "))
	}
	return nil
}

// Identity implements engines.Shared.
func (c *Config) Identity(bool) string {
	if c.Address == "" {
		return ""
	}
	return "sidecar " + string(c.Address)
}

// AttachesOnce implements engines.Unrepeatable: a game that has lost its sidecar does not look for another.
func (c *Config) AttachesOnce() {}

// Prototype implements engines.Config.
func (c *Config) Prototype() engines.Session { return &session{teams: c.Match.Teams} }

// Open implements engines.Config.
func (c *Config) Open(ctx context.Context, start engines.Start) (engines.Session, error) {
	listener, err := wire.Listen(string(c.Address))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	if start.Launcher != nil {
		if _, err := start.Launcher.Launch(ctx, listener.Env()); err != nil {
			return nil, err
		}
	}
	conn, err := listener.Accept(ctx)
	if err != nil {
		return nil, engines.Errorf(engines.CodeUnreachable, "no game connected to %s", listener.Address).
			WithHint("A game connects to $%s, or spawns `brewrun sidecar` in its sidecar's place.", wire.SocketVariable)
	}
	g := &game{host: host.Serve(conn, host.Options{
		CallTimeout: c.CallTimeout.Std(), KeepAlive: c.KeepAlive.Std(), Conceal: start.Conceal,
		Plan: &host.Plan{Match: host.Spec(c.Match), Seat: c.Seat, Seats: c.Seats, AfterBots: c.Order == "after_bots"},
	})}
	if err := g.host.Run(ctx, func() error { return g.begin(ctx, c.Clock == "host") }); err != nil {
		if errors.Is(err, context.DeadlineExceeded) {
			err = engines.Errorf(engines.CodeLaunch, "the game connected, but never asked to advance a match").
				WithHint("It must create a match by itself, with no menu in the way. If it is only slow, raise its start_timeout.")
		}
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		g.host.Close(closing)
		return nil, host.Explain(err)
	}
	return &session{game: g}, nil
}
