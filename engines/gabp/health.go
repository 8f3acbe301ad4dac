package gabp

import (
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// pulse is a harmless request. A tool proves the main loop; with none to call, any reply has to do.
func (s *session) pulse() (method string, params any) {
	switch {
	case s.config.PingTool != "":
		return wire.MethodToolsCall, s.callParams(s.config.PingTool, nil)
	case s.has(toolObserve):
		return wire.MethodToolsCall, s.callParams(toolObserve, nil)
	}
	return wire.MethodToolsList, struct{}{}
}

// Ping implements engines.Pinger.
func (s *session) Ping(ctx context.Context) error {
	conn, release := s.aside(ctx)
	defer release()
	method, params := s.pulse()
	_, err := conn.Request(ctx, method, params)
	if _, replied := errors.AsType[*wire.Error](err); replied && method != wire.MethodToolsCall {
		return nil
	}
	return err
}

// Settle implements engines.Settler.
func (s *session) Settle(ctx context.Context) error {
	wait := s.config.Settle.Std()
	if wait == 0 && !s.pushesAttention {
		wait = engines.SettleTime
	}
	if err := engines.Sleep(ctx, time.Until(s.acted.Add(wait))); err != nil {
		return err
	}
	method, params := s.pulse()
	_, err := s.request(ctx, "the look after the last step", method, params)
	if engines.HasCode(err, engines.CodeRejected) {
		return nil // a game that has ended may have nothing to show
	}
	return err
}
