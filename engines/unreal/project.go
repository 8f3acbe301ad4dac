package unreal

import (
	"cmp"
	"errors"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const (
	projectSuffix = ".uproject"
	settingsFile  = "Config/DefaultGame.ini"
	tokenFile     = "Saved/MCP/capability-token"
	largestFile   = 16 << 20
	defaultPort   = "3000"
)

// project is an Unreal project's folder or .uproject file, or empty.
type project string

func (p project) path(name string) string {
	folder := string(p)
	if strings.HasSuffix(folder, projectSuffix) {
		folder = filepath.Dir(folder)
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

// name is the .uproject file's, which the log is named after.
func (p project) name() (string, error) {
	entries, _ := os.ReadDir(p.path("."))
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), projectSuffix); ok && (!strings.HasSuffix(string(p), projectSuffix) || filepath.Base(string(p)) == entry.Name()) {
			return name, nil
		}
	}
	return "", engines.Errorf(engines.CodeUnreachable, "%s is not an Unreal project: there is no such .uproject file", p).WithHint("Correct the game's project.")
}

// read returns a file as UTF-8, or nothing if it is absent.
func (p project) read(name string) ([]byte, error) {
	if p == "" {
		return nil, nil
	}
	data, err := engines.ReadText(p.path(name), largestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, engines.Errorf(engines.CodeUnreachable, "could not read the project: %w", err)
	}
	return data, nil
}

// settings returns the plugin's, by lower-case key.
func (p project) settings() (map[string]string, error) {
	data, err := p.read(settingsFile)
	if err != nil {
		return nil, err
	}
	file, err := ini.LoadSources(ini.LoadOptions{Insensitive: true, SkipUnrecognizableLines: true, IgnoreInlineComment: true, IgnoreContinuation: true, KeyValueDelimiters: "="}, data)
	if err != nil {
		return nil, engines.Errorf(engines.CodeUnreachable, "could not read %s: %w", p.path(settingsFile), err)
	}
	settings := map[string]string{}
	for _, section := range file.Sections() {
		if strings.HasPrefix(section.Name(), "/script/mcpautomationbridge.") || strings.HasPrefix(section.Name(), "/script/enginewire.") {
			for _, key := range section.Keys() {
				settings[key.Name()] = key.Value()
			}
		}
	}
	return settings, nil
}

func (p project) address() (*url.URL, error) {
	settings, err := p.settings()
	if err != nil {
		return nil, err
	}
	host, port := settings["listenhost"], cmp.Or(settings["nativemcpport"], defaultPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, engines.Errorf(engines.CodeUnreachable, "%s: NativeMCPPort is %q, which is not a port", p.path(settingsFile), port)
	}
	if !net.ParseIP(host).IsLoopback() {
		host = "127.0.0.1" // a project's settings never send its token off this machine
	}
	return endpoint.ParseURL("http://" + net.JoinHostPort(host, port))
}

func (p project) token() (string, error) {
	settings, err := p.settings()
	if token := settings["capabilitytoken"]; err != nil || token != "" {
		return token, err
	}
	data, err := p.read(tokenFile)
	return string(data), err
}
