package twine

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/brewrun/brewrun/engines"
)

const browserVariable = "BREWRUN_BROWSER"

// findBrowser returns the browser that was asked for, or else the first one installed.
func findBrowser(named string) (string, error) {
	if named = cmp.Or(named, os.Getenv(browserVariable)); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", engines.Errorf(engines.CodeLaunch, "cannot run the browser %q: %w", named, err).
				WithHint("Check the game's browser attribute and %s. %s", browserVariable, installAdvice())
		}
		return path, nil
	}
	for _, candidate := range browserCandidates() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", engines.Errorf(engines.CodeLaunch, "found no Chrome, Chromium or Edge to play the game in").
		WithHint("%s If one is installed elsewhere, set %s to its path.", installAdvice(), browserVariable)
}

func browserCandidates() []string {
	candidates := []string{"chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome", "microsoft-edge", "microsoft-edge-stable", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				candidates = append(candidates, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				candidates = append(candidates, filepath.Join(os.Getenv(root), program))
			}
		}
	}
	return append(candidates, "chromium-headless-shell", "chrome-headless-shell", "headless-shell")
}

func installAdvice() string {
	switch runtime.GOOS {
	case "darwin":
		return "Install one with: brew install --cask google-chrome."
	case "windows":
		return "Install one with: winget install Google.Chrome."
	default:
		return "Install one with: sudo apt install chromium (or your system's equivalent)."
	}
}
