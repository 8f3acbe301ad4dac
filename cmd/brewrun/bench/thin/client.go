// Package thin is an MCP client for benchmarks. It does as little as it can, so that it adds nothing to either side.
package thin

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// Client talks to a server on its standard input and output. Any failure ends the benchmark.
type Client struct {
	Cmd *exec.Cmd
	b   *testing.B
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

// Connect starts the server and initialises it.
func Connect(b *testing.B, cmd *exec.Cmd) *Client {
	c := &Client{b: b, Cmd: cmd}
	in, err := cmd.StdinPipe()
	c.check(err)
	out, err := cmd.StdoutPipe()
	c.check(err)
	c.check(cmd.Start())
	c.in, c.out = in, bufio.NewReader(out)
	c.Ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	c.check(err)
	return c
}

func (c *Client) check(err error) {
	c.b.Helper()
	if err != nil {
		c.b.Fatal(err)
	}
}

// Send makes a request without waiting.
func (c *Client) Send(method, params string) {
	c.id++
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	c.check(err)
}

// Receive returns the answer to the latest request, and drops any other message.
func (c *Client) Receive() string {
	for {
		line, err := c.out.ReadString('\n')
		c.check(err)
		var answer struct{ ID int }
		if c.check(json.Unmarshal([]byte(line), &answer)); answer.ID != c.id {
			continue
		}
		if !strings.Contains(line, `"result"`) || strings.Contains(line, `"isError":true`) {
			c.b.Fatal(line)
		}
		return line
	}
}

// Ask makes a request and waits.
func (c *Client) Ask(method, params string) string {
	c.Send(method, params)
	return c.Receive()
}

// Close waits for the server to exit.
func (c *Client) Close() {
	_ = c.in.Close()
	_ = c.Cmd.Wait()
}
