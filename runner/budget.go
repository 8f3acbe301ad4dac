package runner

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// budget is a time limit that can be paused. A nil budget is no limit.
type budget struct {
	timer *time.Timer
	due   time.Time
}

// withBudget returns a context that ends with the cause once the limit has run out.
func withBudget(ctx context.Context, limit time.Duration, cause *engines.Error) (context.Context, *budget, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	clock := &budget{timer: time.AfterFunc(limit, func() { cancel(cause) }), due: time.Now().Add(limit)}
	return ctx, clock, func() {
		clock.timer.Stop()
		cancel(nil)
	}
}

func (b *budget) pause() (resume func()) {
	if b == nil || !b.timer.Stop() {
		return func() {}
	}
	left := time.Until(b.due)
	return func() {
		b.due = time.Now().Add(left)
		b.timer.Reset(left)
	}
}
