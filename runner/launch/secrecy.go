package launch

import "bytes"

// PrintedToken reports whether the output that is kept holds the token, which LogTail hides.
func (p *Process) PrintedToken() bool {
	output := p.game.output
	output.mu.Lock()
	defer output.mu.Unlock()
	return bytes.Contains(output.data, []byte(p.token))
}
