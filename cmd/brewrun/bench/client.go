package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
)

// Client talks MCP to a server on its standard input and output. It decodes nothing, so that it adds nothing to either side.
type Client struct {
	Cmd *exec.Cmd

	b   *testing.B
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

// Connect starts the server and initialises it. It is closed with the benchmark at the latest.
func Connect(b *testing.B, cmd *exec.Cmd) *Client {
	in, err := cmd.StdinPipe()
	Check(b, err)
	out, err := cmd.StdoutPipe()
	Check(b, err)
	Check(b, cmd.Start())
	c := &Client{Cmd: cmd, b: b, in: in, out: bufio.NewReaderSize(out, 64<<10)}
	b.Cleanup(c.Close)
	c.Ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	Check(b, err)
	return c
}

// Send makes a request without waiting.
func (c *Client) Send(method, params string) {
	c.id++
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	Check(c.b, err)
}

// Servers write a message's id first or last.
var firstID, lastID = regexp.MustCompile(`^\{(?:"jsonrpc":"2.0",)?"id":(\d+),`), regexp.MustCompile(`"id":(\d+)\}\s*$`)

func idOf(line []byte) int {
	match := firstID.FindSubmatch(line)
	if match == nil {
		match = lastID.FindSubmatch(line[max(0, len(line)-32):])
	}
	if match == nil {
		return 0
	}
	id, _ := strconv.Atoi(string(match[1]))
	return id
}

// Receive returns the answer to the latest request, which must not be an error, and drops any other message.
func (c *Client) Receive() []byte {
	c.b.Helper()
	for {
		line, err := c.out.ReadBytes('\n')
		Check(c.b, err)
		if idOf(line) != c.id {
			continue
		}
		if !bytes.Contains(line, []byte(`"result":`)) || bytes.Contains(line, []byte(`"isError":true`)) {
			c.b.Fatalf("%.3000s", line)
		}
		return line
	}
}

// Ask makes a request and waits.
func (c *Client) Ask(method, params string) []byte {
	c.Send(method, params)
	return c.Receive()
}

// Call calls a tool, whose answer must hold the text shows.
func (c *Client) Call(tool, args, shows string) []byte {
	c.b.Helper()
	answer := c.Ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
	if !bytes.Contains(answer, []byte(shows)) {
		c.b.Fatalf("%s did not give %q: %.3000s", tool, shows, answer)
	}
	return answer
}

// MiB is the server's resident memory.
func (c *Client) MiB() float64 { return ResidentMiB(c.Cmd.Process.Pid) }

// Close waits for the server to exit.
func (c *Client) Close() {
	_ = c.in.Close()
	_ = c.Cmd.Wait()
}
