package launch

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows/registry"
)

func usualSteamRoots() []string {
	if key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Valve\Steam`, registry.QUERY_VALUE); err == nil {
		defer key.Close()
		if root, _, err := key.GetStringValue("SteamPath"); err == nil {
			return []string{filepath.Clean(root)}
		}
	}
	return []string{filepath.Join(os.Getenv("ProgramFiles(x86)"), "Steam")}
}
