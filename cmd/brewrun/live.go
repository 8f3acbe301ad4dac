package main

import (
	"github.com/brewrun/brewrun/runner/live"
)

const liveUsage = "serve a local page on which to watch the games"

func (a *app) announceLive(url string) {
	if url != "" {
		a.say(a.stderr, "Live view: "+url+"\n")
	}
}

// openLive returns a page that is being served, which must then be stopped.
func (a *app) openLive() (*live.Page, error) {
	page := live.New()
	url, err := page.Serve()
	a.announceLive(url)
	return page, err
}
