package serve

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/loopback"
)

const (
	hostVariable = "BREWRUN_HOST"
	// TokenVariable sets a host's token, and gives it to a client.
	TokenVariable = "BREWRUN_HOST_TOKEN"
	shortestToken = 16
)

// Address is how to reach a host.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"-"`
	// Dirs are its working directory and its campaign's folder.
	Dirs []string `json:"dirs"`
}

func directory() string { return filepath.Join(lease.StateDir(), "hosts") }

// NewToken returns the token from the environment, which games then do not inherit, or else a new one.
func NewToken() (string, error) {
	token := os.Getenv(TokenVariable)
	switch {
	case token == "":
		return rand.Text(), nil
	case len(token) < shortestToken:
		return "", fmt.Errorf("%s must have at least %d characters", TokenVariable, shortestToken)
	}
	return token, os.Unsetenv(TokenVariable)
}

// Announce lets this user's other processes find a host until it withdraws or dies.
// It returns the owner-only file that holds the token.
func Announce(address Address) (tokenFile string, withdraw func(), err error) {
	base := filepath.Join(directory(), strings.ToLower(rand.Text()[:10]))
	lock := flock.New(base + ".lock")
	withdraw = func() {
		_ = lock.Close()
		erase(base)
	}
	data, _ := json.Marshal(address)
	if err = os.MkdirAll(directory(), 0o700); err == nil {
		err = errors.Join(lock.Lock(), os.WriteFile(base+".token", []byte(address.Token), 0o600), os.WriteFile(base+".json", data, 0o600))
	}
	if err != nil {
		withdraw()
		return "", nil, engines.Errorf(engines.CodeLaunch, "cannot keep the host's token: %w", err)
	}
	return base + ".token", withdraw, nil
}

func erase(base string) {
	for _, suffix := range []string{".json", ".token", ".lock"} {
		_ = os.Remove(base + suffix)
	}
}

// announced lists the living hosts. A dead one's port may be anyone's by now, so it is never tried.
func announced() (hosts []Address) {
	entries, _ := os.ReadDir(directory())
	for _, entry := range entries {
		name, isHost := strings.CutSuffix(entry.Name(), ".json")
		if !isHost {
			continue
		}
		base := filepath.Join(directory(), name)
		probe := flock.New(base + ".lock")
		dead, _ := probe.TryRLock()
		if _ = probe.Close(); dead {
			erase(base)
			continue
		}
		var address Address
		data, _ := os.ReadFile(base + ".json")
		token, err := os.ReadFile(base + ".token")
		if address.Token = string(token); err == nil && json.Unmarshal(data, &address) == nil {
			hosts = append(hosts, address)
		}
	}
	return hosts
}

// Find returns the host that BREWRUN_HOST names, or else the one that serves dir or a folder above it.
func Find(dir string) (Address, error) {
	hosts := announced()
	if named := os.Getenv(hostVariable); named != "" {
		parsed, err := url.Parse(named)
		if err != nil || parsed.Scheme != "http" || !loopback.Is(parsed.Host) {
			return Address{}, fmt.Errorf("%s must be a loopback address such as http://127.0.0.1:8790", hostVariable)
		}
		address := Address{URL: "http://" + parsed.Host, Token: os.Getenv(TokenVariable)}
		if at := slices.IndexFunc(hosts, func(known Address) bool { return known.URL == address.URL }); at >= 0 && address.Token == "" {
			return hosts[at], nil
		}
		return address, nil
	}
	for ; ; dir = filepath.Dir(dir) {
		here := slices.DeleteFunc(slices.Clone(hosts), func(known Address) bool { return !slices.Contains(known.Dirs, dir) })
		switch {
		case len(here) == 1:
			return here[0], nil
		case len(here) > 1:
			return Address{}, engines.Errorf(engines.CodeBadArguments, "several hosts serve this folder").WithHint("Set %s to one of them:%s", hostVariable, urls(here))
		case dir == filepath.Dir(dir):
			return Address{}, engines.Errorf(engines.CodeUnreachable, "no host serves this folder").
				WithHint("Start one with `brewrun serve CAMPAIGN`, or set %s to the address of one.%s", hostVariable, urls(hosts))
		}
	}
}

func urls(hosts []Address) (text string) {
	for _, known := range hosts {
		text += "\n  " + known.URL + " serves " + strings.Join(slices.Compact(known.Dirs), ", ")
	}
	return text
}
