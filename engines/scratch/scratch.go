// Package scratch makes temporary folders that are removed even if this process is killed.
package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// Folder makes a folder in parent that only its owner can enter. Its name is short, since it may hold a socket.
func Folder(parent string) (path string, remove func(), err error) {
	path = filepath.Join(parent, "brewrun-"+rand.Text()[:10])
	// The sweeper comes first, so the folder is never without one.
	sweeper := sweeperCommand(path)
	lifeline, err := sweeper.StdinPipe()
	if err == nil {
		err = sweeper.Start()
	}
	if err != nil {
		return "", nil, err
	}
	remove = func() {
		_ = os.RemoveAll(path)
		_, _ = lifeline.Write([]byte("\n"))
		_ = lifeline.Close()
		_ = sweeper.Wait()
	}
	if err := os.Mkdir(path, 0o700); err != nil {
		_ = sweeper.Process.Kill()
		_ = sweeper.Wait()
		return "", nil, err
	}
	return path, remove, nil
}
