package twine

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"

	"github.com/brewrun/brewrun/engines"
)

// route serves, passes or blocks a request. Any fault is recorded before the page hears the outcome.
func (t *tab) route(request *fetch.EventRequestPaused) {
	address, err := url.Parse(request.Request.URL)
	isPage := request.ResourceType == network.ResourceTypeDocument && string(request.FrameID) == string(t.target.TargetID)
	switch {
	case err == nil && t.site.owns(address) && t.site.folder != "":
		t.serve(request, address, isPage)
	case err == nil && (t.site.owns(address) || t.site.allows(address)):
		_, _ = cdp.Call(t.ctx, t.target, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: request.RequestID})
	default:
		switch {
		case err == nil && address.Host != "":
			t.inbox.Load().blocked(address.Host)
		case !isPage: // such as C:\Users\me\map.png
			t.inbox.Load().addFault(missingAsset(request.Request.URL))
		}
		reason := network.ErrorReasonBlockedByClient
		if isPage {
			reason = network.ErrorReasonAborted // shows no error page
		}
		_, _ = cdp.Call(t.ctx, t.target, fetch.FailRequest, fetch.FailRequestParams{RequestID: request.RequestID, ErrorReason: reason})
	}
}

func missingAsset(name string) engines.Fault {
	return engines.Fault{Code: engines.CodeMissingAsset, Message: fmt.Sprintf("%q is not in the game's folder", name)}
}

var binaryKinds = map[network.ResourceType]string{
	network.ResourceTypeImage: "a picture", network.ResourceTypeMedia: "sound or video", network.ResourceTypeFont: "a font",
}

func (t *tab) serve(request *fetch.EventRequestPaused, address *url.URL, isPage bool) {
	inbox := t.inbox.Load()
	byteRange, _ := request.Request.Headers["Range"].(string)
	reply, err := readFile(t.site.folder, address.Path, byteRange)
	// src="#" asks for the page itself, and stands until a script gives the real address.
	unset := request.Request.URLFragment == "#"
	if kind := binaryKinds[request.ResourceType]; err == nil && kind != "" && !unset && isPlaceholder(address.Path, byteRange, reply.Body) {
		err = errors.New("it is empty or holds text, not " + kind)
	}
	if err != nil {
		reply = fetch.FulfillRequestParams{ResponseCode: http.StatusNotFound}
		name := strings.TrimPrefix(address.Path, "/")
		problem := missingAsset(name)
		if !errors.Is(err, fs.ErrNotExist) {
			problem.Message = fmt.Sprintf("%q cannot be read: %v", name, err)
		}
		if isPage {
			problem.Code, reply.ResponseCode = engines.CodeBrokenLink, http.StatusNoContent // the page stays
		}
		if !isIcon(address, request.ResourceType) {
			inbox.addFault(problem)
		}
	}
	reply.RequestID = request.RequestID
	_, _ = cdp.Call(t.ctx, t.target, fetch.FulfillRequest, reply)
}

// undrawn reports a picture that failed where nothing else says so: a damaged file, or one on an allowed host.
func (t *tab) undrawn(source string) {
	address, err := url.Parse(source)
	if err != nil || address.Host == "" {
		return
	}
	name := address.Host + address.Path
	if t.site.owns(address) && t.site.folder != "" {
		if reply, err := readFile(t.site.folder, address.Path, "bytes=0-511"); err != nil || isPlaceholder(address.Path, "", reply.Body) {
			return
		}
		name = strings.TrimPrefix(address.Path, "/")
	} else if !t.site.allows(address) {
		return
	}
	t.inbox.Load().addFault(engines.Fault{Code: engines.CodeMissingAsset, Message: fmt.Sprintf("the picture %q cannot be shown", name)})
}

// isIcon spots what the browser asks for by itself, at a time of its choosing.
func isIcon(address *url.URL, kind network.ResourceType) bool {
	return address.Path == "/favicon.ico" || kind == network.ResourceTypeManifest ||
		kind == network.ResourceTypeOther && strings.Contains(address.Path, "icon")
}

// browserSaid reads the browser's own console lines for loads that route cannot see the end of.
func (t *tab) browserSaid(entry *log.Entry) {
	if entry.Level != log.EntryLevelError {
		return
	}
	inbox := t.inbox.Load()
	if socket, found := strings.CutPrefix(entry.Text, "WebSocket connection to '"); found {
		socket, _, _ = strings.Cut(socket, "'")
		if address, err := url.Parse(socket); err == nil && !t.site.owns(address) && !t.site.allows(address) {
			inbox.blocked(address.Host)
			return
		}
	}
	if path, found := strings.CutPrefix(entry.Text, "Not allowed to load local resource: "); found {
		inbox.addFault(missingAsset(path))
		return
	}
	address, err := url.Parse(entry.URL)
	if err != nil || entry.Source != log.EntrySourceNetwork {
		inbox.addLog(engines.LevelWarning, entry.Text)
		return
	}
	name := address.Path
	if !t.site.owns(address) {
		name = address.Host + name
	}
	if (t.site.owns(address) && t.site.folder == "" || t.site.allows(address)) && !isIcon(address, "") {
		cause := strings.TrimPrefix(entry.Text, "Failed to load resource: ")
		inbox.addFault(engines.Fault{Code: engines.CodeMissingAsset, Message: fmt.Sprintf("%q did not load: %s", name, cause)})
	}
}
