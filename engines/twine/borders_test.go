package twine

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

// server serves one page at its root, and counts requests.
func server(page string) (address string, hits *atomic.Int32) {
	hits = new(atomic.Int32)
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hits.Add(1)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprint(w, "<!doctype html><body>"+page)
	}))
	DeferCleanup(running.Close)
	return strings.TrimPrefix(running.URL, "http://"), hits
}

var _ = Describe("A game's reach", func() {
	It("ends at its own folder", func() {
		root := folder(map[string]string{
			"private.txt": "secret", "game/.env": "secret", "game/own.txt": "mine",
			"game/index.html": `<p id=out></p><script>(async () => { for (const path of ["own.txt", "../private.txt", "..%2fprivate.txt", "link.txt", ".env"])
				out.append(await (await fetch(path)).text()) })()</script>`,
		})
		Expect(os.Symlink(filepath.Join(root, "private.txt"), filepath.Join(root, "game", "link.txt"))).To(Succeed())
		p := open(configFor(filepath.Join(root, "game")))
		Expect(p.view().Text).To(Equal("mine"))
		Expect(p.failures()).To(And(HaveLen(4), HaveEach(HaveField("Code", engines.CodeMissingAsset))))
	})

	It("takes in no other host, by any route, until it is allowed", func() {
		other, hits := server("reached")
		page := strings.ReplaceAll(`<p id=out></p><img src="http://HOST/"><iframe src="http://HOST/"></iframe><script>
			const quietly = (promise) => promise.then((r) => r.text(), () => "blocked")
			quietly(fetch("http://HOST/")).then((text) => out.append(text))
			navigator.sendBeacon("http://HOST/"); open("http://HOST/")
			new WebSocket("ws://HOST/").onclose = () => out.append(" closed")
			new Worker(URL.createObjectURL(new Blob(["fetch('http://HOST/').catch(() => {}).then(() => postMessage(0))"]))).onmessage = () => out.append(" worked")
			</script>`, "HOST", other)
		p := open(pageConfig(page))
		Eventually(func() string { return p.view().Text }, time.Minute).Should(And(ContainSubstring("blocked"), ContainSubstring("closed"), ContainSubstring("worked")))
		Expect(hits.Load()).To(BeZero())
		Expect(p.faults()).To(HaveEach(And(HaveField("Code", engines.CodeBlockedHost), HaveField("Note", true), HaveField("Message", ContainSubstring(other)))))

		config := pageConfig(page)
		config.AllowHosts = []string{other}
		Expect(open(config).view().Text).To(ContainSubstring("reached"))

		config = pageConfig(`<img src="http://` + other + `/gone.png">`)
		config.AllowHosts = []string{other}
		Eventually(open(config).failures, time.Minute).Should(ConsistOf(beError(engines.CodeMissingAsset, other+"/gone.png")))
	})

	It("covers its own server, whose missing files are faults", func() {
		address, _ := server(`Served. <img src="/gone.png">`)
		config := shared.NewConfig().(*Config)
		config.URL = "http://" + address
		p := open(config)
		Expect(p.view().Text).To(Equal("Served."))
		Expect(p.failures()).To(ConsistOf(beFault(engines.CodeMissingAsset, "/", "gone.png")))
	})

	It("says when its server is not there", func() {
		needBrowser()
		gone := httptest.NewServer(nil)
		gone.Close()
		config := shared.NewConfig().(*Config)
		config.URL = gone.URL
		Expect(config.Open(context.Background(), engines.Start{})).Error().To(beError(engines.CodeUnreachable, "CONNECTION_REFUSED"))
	})

	It("is played by one copy at a time if its launched server has a fixed port", func() {
		Expect((&Config{URL: "http://127.0.0.1:8080/"}).Identity(true)).NotTo(BeEmpty())
		Expect((&Config{URL: "http://127.0.0.1:8080/"}).Identity(false)).To(BeEmpty())
		Expect((&Config{URL: "http://127.0.0.1/"}).Identity(true)).To(BeEmpty())
	})

	It("serves parts of a large file", func() {
		dir := folder(map[string]string{"song.mp3": strings.Repeat("x", largestRange+10)})
		Expect(readFile(dir, "/song.mp3", "bytes=0-")).To(And(HaveField("ResponseCode", BeEquivalentTo(206)), HaveField("Body", HaveLen(largestRange))))
		Expect(readFile(dir, "/song.mp3", "bytes=5-7")).To(HaveField("Body", HaveLen(3)))
	})
})

var _ = Describe("The next scenario", func() {
	const look = `<div style="height:5000px"><input id=box><p id=out></p></div><script>
		const show = (...more) => out.append(JSON.stringify([localStorage.length, sessionStorage.length, name, document.cookie, history.state, scrollY, box.value, ...more]))</script>`

	DescribeTable("finds nothing of the last", func(report, leave string, reused bool) {
		config := pageConfig(look + `<script>onload = ` + report + `</script><button onclick="` + leave + `">Litter</button>`)
		first := open(config)
		Eventually(func() string { return first.view().Text }, time.Minute).Should(HavePrefix("["))
		clean, tab := first.view(), first.tab.Load()
		first.choose("Litter")
		Expect(first.failures()).To(BeEmpty())
		Expect(first.Close(first.ctx)).To(Succeed())

		second := open(config)
		Eventually(func() string { return second.view().Text }, time.Minute).Should(HavePrefix("["))
		Expect(second.view()).To(Equal(clean))
		sameTab := second.tab.Load() == tab
		Expect(sameTab).To(Equal(reused))
	},
		Entry("in web storage, cookies, history or forms", `() => show(history.length)`,
			`localStorage.a = sessionStorage.a = window.name = box.value = 'x'; document.cookie = 'a=1'; history.pushState(1, '');`+
				`onpagehide = onbeforeunload = document.onvisibilitychange = () => { localStorage.late = 1 }`, true),
		Entry("in a database", `async () => show(await indexedDB.databases())`, `indexedDB.open('saves')`, false),
	)
})

var _ = Describe("The browser", func() {
	It("is named, with advice, when it is missing", func() {
		GinkgoT().Setenv("PATH", GinkgoT().TempDir())
		GinkgoT().Setenv(browserVariable, "no-such-browser")
		Expect(findBrowser("")).Error().To(And(beError(engines.CodeLaunch, "no-such-browser"), HaveField("Hint", ContainSubstring("Install one with"))))
	})

	It("reports a crashed page, and then plays on", func() {
		config := pageConfig("Fine.")
		p := open(config)
		_ = p.tab.Load().target.Call(p.tab.Load().ctx, "Page.crash", nil, nil)
		Expect(p.Ping(p.ctx)).To(beError(engines.CodeCrashed, "crashed"))
		Expect(p.Close(p.ctx)).To(Succeed())
		Expect(open(config).view().Text).To(Equal("Fine."))
	})

	It("says that a game froze while starting", func() {
		open(pageConfig("The browser is up."))
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		_, err := pageConfig("<script>for (;;);</script>").Open(ctx, engines.Start{})
		Expect(err).To(Or(beError(engines.CodeFrozen, "while starting"), beError(engines.CodeLaunch, "cannot open a tab")))
	})

	It("can be another machine's, and is sent the story", func() {
		needBrowser()
		profile := GinkgoT().TempDir()
		allocator, end := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(must(findBrowser(""))), chromedp.UserDataDir(profile), chromedp.ProxyServer(deadProxy), remote.WebSocket,
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.ModifyCmdFunc(tieToThisProcess))...)
		DeferCleanup(end)
		handle, cancel := chromedp.NewContext(allocator)
		DeferCleanup(cancel)
		must(chromedp.Targets(handle))
		port := strings.Fields(string(must(os.ReadFile(filepath.Join(profile, "DevToolsActivePort")))))[0]

		own := New().(*engine)
		config := pageConfig(`<button onclick="this.replaceWith('Far away')">Go</button>`)
		config.engine, config.BrowserURL = own, engines.Secret("http://127.0.0.1:"+port)
		p := open(config)
		p.choose("Go")
		Expect(p.view().Text).To(Equal("Far away"))
		Expect(p.Close(p.ctx)).To(Succeed())
		Expect(own.Close()).To(Succeed())
		Eventually(chromedp.Targets, time.Minute).WithArguments(handle).ShouldNot(ContainElement(HaveField("URL", ContainSubstring(storyHost))), "the browser lives on, without the game")
	})
})
