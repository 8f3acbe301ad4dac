package engines

import (
	"context"
	"time"
)

// Sleep waits, and returns the context's error if that has ended.
func Sleep(ctx context.Context, duration time.Duration) error {
	if duration > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(duration):
		}
	}
	return ctx.Err()
}
