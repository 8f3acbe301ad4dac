package twine

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// Nothing listens here: requests for it are answered over the DevTools
// connection. Browsers treat the name as a secure origin.
const storyHost = "story.localhost"

// site is where a game lives, and what it may reach.
type site struct {
	start *url.URL
	// folder is empty for a game that is served elsewhere.
	folder  string
	allowed []string
}

// site takes the port that a launched server was given, or zero.
func (c *Config) site(port int) (site, error) {
	if c.URL != "" {
		start, err := url.Parse(c.URL)
		if err == nil && port != 0 && start.Port() == "" {
			start.Host = net.JoinHostPort(start.Hostname(), strconv.Itoa(port))
		}
		return site{start: start, allowed: c.AllowHosts}, err
	}
	file, err := storyFile(string(c.Path))
	if err != nil {
		return site{}, engines.Errorf(engines.CodeLaunch, "%w", err)
	}
	start := &url.URL{Scheme: "http", Host: storyHost, Path: "/" + filepath.Base(file)}
	return site{start: start, folder: filepath.Dir(file), allowed: c.AllowHosts}, nil
}

// sentences is an error written for a person, as an attribute's problem is.
type sentences string

func (s sentences) Error() string { return string(s) }

// storyFile finds the HTML file that a path means.
func storyFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", sentences(fmt.Sprintf("The story cannot be read: %v.", err))
	}
	if info.IsDir() {
		entries, _ := os.ReadDir(path)
		var pages []string
		for _, entry := range entries {
			if isPage(entry.Name()) && !entry.IsDir() {
				pages = append(pages, entry.Name())
			}
		}
		switch {
		case slices.Contains(pages, "index.html"):
			path = filepath.Join(path, "index.html")
		case len(pages) == 1:
			path = filepath.Join(path, pages[0])
		default:
			return "", sentences(fmt.Sprintf("The folder %s has no index.html and %d other HTML files. Name the story's file.", path, len(pages)))
		}
	}
	if !isPage(path) {
		return "", sentences(fmt.Sprintf("%s is not an HTML file. Publish the story from Twine, or compile it with Tweego, and name the result.", path))
	}
	if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return "", sentences(fmt.Sprintf("%s is over %d MiB. Serve it, and give its address as url.", path, largestFile>>20))
	}
	// A story that is a link lives beside what it links to.
	if resolved, err := filepath.EvalSymlinks(path); err == nil && isPage(resolved) {
		path = resolved
	}
	return path, nil
}

func isPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(filepath.Ext(name)))
}

func hostAndPort(address *url.URL) string {
	port := address.Port()
	if port == "" {
		port = "80"
		if address.Scheme == "https" || address.Scheme == "wss" {
			port = "443"
		}
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}

func (s site) owns(address *url.URL) bool { return hostAndPort(address) == hostAndPort(s.start) }

func (s site) allows(address *url.URL) bool {
	withPort := hostAndPort(address)
	host := withPort[:strings.LastIndex(withPort, ":")]
	return slices.ContainsFunc(s.allowed, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		if suffix, wild := strings.CutPrefix(pattern, "*"); wild {
			return strings.HasSuffix(host, suffix) || strings.HasSuffix(withPort, suffix)
		}
		return pattern == host || pattern == withPort
	})
}

// direct lists the hosts that bypass the dead proxy.
func (s site) direct() string {
	hosts := append([]string{proxyLoopback}, s.allowed...)
	if s.folder == "" {
		hosts = append(hosts, hostAndPort(s.start))
	}
	return strings.Join(hosts, ";")
}
