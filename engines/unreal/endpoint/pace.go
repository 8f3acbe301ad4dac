package endpoint

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// window is a second longer than the plugin's minute, since its clock starts when a call arrives.
const window = 61 * time.Second

// Pacer keeps the calls of any one minute within a limit. Two thirds of the
// limit go out at once. The rest are spread out, so that no step meets the
// long stall that spending it all would cause.
type Pacer struct {
	mu   sync.Mutex
	sent []time.Time
}

// Wait returns when the next call may go.
func (p *Pacer) Wait(ctx context.Context, perMinute int) error {
	if err := engines.Sleep(ctx, p.delay(time.Now(), perMinute)); err != nil {
		return err
	}
	p.spend(time.Now())
	return nil
}

func (p *Pacer) spend(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent = append(p.sent, now)
}

func (p *Pacer) delay(now time.Time, limit int) (delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent = slices.DeleteFunc(p.sent, func(sent time.Time) bool { return now.Sub(sent) >= window })
	if len(p.sent) < limit*2/3 {
		return 0
	}
	for older, sent := range p.sent {
		// This many calls can still go before that one stops counting.
		room := max(0, limit-len(p.sent)+older)
		delay = max(delay, sent.Add(window).Sub(now)/time.Duration(room+1))
	}
	return delay
}
