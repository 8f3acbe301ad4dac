package html_test

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// tab is Chromium showing a report from disk.
type tab struct {
	ctx  context.Context
	page string
}

// openBrowser starts a Chromium that can reach no host, for the specs of an ordered container.
func openBrowser(dir string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(clitest.Program("chromium")), chromedp.WindowSize(1400, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(clitest.Patience))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	DeferCleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	DeferCleanup(closeTab)
	return tab{ctx, pageAddress(dir)}
}

func pageAddress(dir string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "index.html"))}).String()
}

func (t tab) do(actions ...chromedp.Action[chromedp.Void]) {
	GinkgoHelper()
	Expect(chromedp.Do(t.ctx, actions...)).To(Succeed())
}

// visit loads the page afresh, and from then on collects its errors.
func (t tab) visit(fragment string) {
	GinkgoHelper()
	t.do(chromedp.Navigate("about:blank"), chromedp.Navigate(t.page+fragment), chromedp.Evaluate[chromedp.Void](`
		window.problems = [];
		addEventListener("error", (event) => problems.push(event.message));
		addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));`))
}

func (t tab) click(selector string) { t.do(chromedp.Click(chromedp.CSS(selector))) }
func (t tab) press(keys string)     { t.do(chromedp.KeyEvent(keys)) }

// shortcut presses a key whose text the page may suppress, which press would type regardless.
func (t tab) shortcut(key string) {
	GinkgoHelper()
	Expect(chromedp.Call(t.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})).Error().NotTo(HaveOccurred())
}

// value polls an expression.
func (t tab) value(expression string) AsyncAssertion {
	return Eventually(func() (any, error) { return chromedp.Run(t.ctx, chromedp.Evaluate[any](expression)) }).WithOffset(1)
}

func (t tab) texts(selector string) AsyncAssertion {
	return t.value("[...document.querySelectorAll('" + selector + "')].map((element) => element.textContent)")
}

func (t tab) text(selector string) AsyncAssertion {
	return t.value("document.querySelector('" + selector + "')?.textContent ?? ''")
}
