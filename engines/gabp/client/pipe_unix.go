//go:build !windows

package client

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/engines/scratch"
)

func dialNamedPipe(context.Context, string) (net.Conn, error) {
	return nil, errors.New("named pipes exist only on Windows")
}

// NewPipe names a socket for one launch, in a folder that only its owner can enter.
// remove clears up after it.
func NewPipe() (address Address, remove func(), err error) {
	dir, remove, err := scratch.Folder(os.TempDir())
	if err != nil {
		return Address{}, nil, err
	}
	return Address{Pipe: true, Name: filepath.Join(dir, "game.sock")}, remove, nil
}
