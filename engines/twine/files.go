package twine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/fetch"
)

const (
	// A DevTools message has a size limit, and a file travels in one.
	largestFile = 64 << 20
	// Sound and video are asked for in ranges, and may be of any size.
	largestRange = 2 << 20
)

// readFile answers a request from the game's folder, which nothing can lead out of.
func readFile(folder, urlPath, byteRange string) (fetch.FulfillRequestParams, error) {
	reply := fetch.FulfillRequestParams{ResponseCode: http.StatusOK}
	name := path.Clean("/" + urlPath)
	if strings.HasSuffix(urlPath, "/") {
		name = path.Join(name, "index.html")
	}
	if strings.Contains(name, "/.") || strings.Contains(name, `\`) {
		return reply, errors.New("hidden files are not served")
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return reply, err
	}
	defer root.Close()
	// Looked at before it is opened, as opening a pipe would block.
	info, err := root.Stat(name[1:])
	if err != nil {
		return reply, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return reply, fs.ErrNotExist
	}

	header := func(name, value string) {
		reply.ResponseHeaders = append(reply.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
	}
	first, last := int64(0), info.Size()-1
	if fields, _ := fmt.Sscanf(byteRange, "bytes=%d-%d", &first, &last); fields > 0 && first >= 0 && first < info.Size() && first <= last {
		if fields == 1 {
			last = first + largestRange - 1
		}
		last = min(last, info.Size()-1)
		reply.ResponseCode = http.StatusPartialContent
		header("Content-Range", fmt.Sprintf("bytes %d-%d/%d", first, last, info.Size()))
	} else {
		first, last = 0, info.Size()-1
	}
	if last-first >= largestFile {
		return reply, fmt.Errorf("it is over %d MiB; serve the game and use url", largestFile>>20)
	}
	file, err := root.Open(name[1:])
	if err != nil {
		return reply, errors.Unwrap(err)
	}
	defer file.Close()
	reply.Body = make([]byte, last-first+1)
	if _, err := io.ReadFull(io.NewSectionReader(file, first, last-first+1), reply.Body); err != nil {
		return reply, err
	}
	header("Accept-Ranges", "bytes")
	header("Content-Type", contentType(name, reply.Body))
	return reply, nil
}

// isPlaceholder spots text that was saved in a binary file's place, such as a Git LFS pointer or an error page.
func isPlaceholder(name, byteRange string, body []byte) bool {
	fromStart := byteRange == "" || byteRange == "bytes=0-"
	mayBeText := slices.Contains([]string{"", ".svg", ".m3u8"}, strings.ToLower(path.Ext(name)))
	return fromStart && !mayBeText && strings.HasPrefix(http.DetectContentType(body), "text/")
}

func contentType(name string, body []byte) string {
	kind := mime.TypeByExtension(path.Ext(name))
	if kind == "" {
		return http.DetectContentType(body)
	}
	if plain, _, hasCharset := strings.Cut(kind, ";"); hasCharset && !utf8.Valid(body) {
		return plain // the browser reads the file's own declaration
	}
	return kind
}
