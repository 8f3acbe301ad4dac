//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"runtime"
)

func usualSteamRoots() []string {
	home, _ := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return []string{filepath.Join(home, "Library/Application Support/Steam")}
	}
	return []string{
		filepath.Join(home, ".steam/steam"),
		filepath.Join(home, ".local/share/Steam"),
		filepath.Join(home, ".var/app/com.valvesoftware.Steam/.local/share/Steam"),
		filepath.Join(home, "snap/steam/common/.local/share/Steam"),
	}
}
