package main

import (
	"context"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity"
	"github.com/brewrun/brewrun/engines/unity/bridge"
	"github.com/brewrun/brewrun/runner/gamebrew"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/loopback"
)

// serveGamebrew offers the campaign's Unity Editor to Gamebrew's clients, unless the address is empty.
func (a *app) serveGamebrew(h *host.Host, address, profile string) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	options := gamebrew.Options{Mask: a.mask}
	editors := 0
	for _, game := range h.Campaign().Games {
		setup, err := game.Setup(profile, nil)
		if err != nil {
			continue
		}
		if config, ok := setup.Config.(*unity.Config); ok && setup.Attached() && config.Dispatcher == "" {
			options.Game, options.EditorURL = game.Name, config.Address()
			editors++
		}
	}
	if editors != 1 {
		return nil, engines.Errorf(engines.CodeBadArguments, "--gamebrew needs one unity game with no launch block or dispatcher, and the campaign has %d", editors)
	}
	for _, verb := range bridge.BrowsableVerbs {
		options.Allow = append(options.Allow, "call:"+verb)
	}
	options.Reachable = func(ctx context.Context) bool {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_, err := bridge.Post(ctx, options.EditorURL, "", bridge.Request{Command: "ping"})
		return err == nil
	}
	routes, err := gamebrew.Routes(h, options)
	if err != nil {
		return nil, err
	}
	server, err := loopback.Serve(address, routes)
	if err != nil {
		return nil, err
	}
	a.say(a.stderr, fmt.Sprintf("Serving Gamebrew's dispatcher routes at %s, with no token\n", server.URL))
	return server.Close, nil
}
