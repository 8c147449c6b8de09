//go:build !js

package main

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/zeroalloc/zeroalloc/examples/internal/prereq"
)

// steppedScreen replaces the screen with one that refreshes only when a test calls refresh(count, hertz).
const steppedScreen = `{
	let waiting, now = 0;
	window.requestAnimationFrame = (callback) => (waiting = callback);
	const ready = async () => {
		while (!waiting) {
			if ($("error").textContent) throw new Error($("error").textContent);
			await new Promise((resolve) => setTimeout(resolve));
		}
	};
	window.refresh = async (count, hertz) => {
		for (await ready(); count > 0; count--, await ready()) {
			const callback = waiting;
			waiting = undefined;
			callback((now += 1000 / hertz));
		}
	};
}`

const played = `Number(document.body.dataset.frame ?? 0)`

// A page is the demo, open in headless Chromium.
type page struct {
	t       *testing.T
	browser context.Context
}

// openDemo runs the scripts before those of the page.
func openDemo(t *testing.T, scripts ...string) page {
	chromium := prereq.Program(t, "chromium", "chromium-browser", "google-chrome")
	url := startServer(t)

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it starts no other way
	)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	p := page{t, ctx}
	for _, script := range append(scripts, `window.$ = (id) => document.getElementById(id)`) {
		params := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script}
		if _, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, params); err != nil {
			t.Fatal(err)
		}
	}
	p.do(chromedp.EmulateViewport(1240, 890), chromedp.Navigate(url))
	return p
}

func startServer(t *testing.T) (url string) {
	ready, stopped := make(chan string), make(chan struct{})
	go func() {
		defer close(stopped)
		if err := serve(t.Context(), 0, func(url string) { ready <- url }); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-stopped })
	select {
	case url = <-ready:
	case <-stopped:
		t.FailNow()
	}
	return url
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.browser, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p page) forceColours() {
	p.t.Helper()
	params := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "forced-colors", Value: "active"}}}
	if _, err := chromedp.Call(p.browser, emulation.SetEmulatedMedia, params); err != nil {
		p.t.Fatal(err)
	}
}

// number evaluates a JavaScript expression, and awaits it if it is a promise.
func (p page) number(expression string) int {
	p.t.Helper()
	n, err := chromedp.Run(p.browser, chromedp.Evaluate[int](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return n
}

// want fails unless a JavaScript expression is true, or is a promise of true.
func (p page) want(condition string) {
	p.t.Helper()
	if p.number("Promise.resolve(("+condition+")).then(Number)") != 1 {
		p.t.Errorf("false: %s", condition)
	}
}

// allocationsAfter lets the game play more frames, and reads the counter that the user sees.
func (p page) allocationsAfter(frames int) int {
	p.t.Helper()
	return p.number(fmt.Sprintf(`(async () => {
		const played = () => %s;
		for (const goal = played() + %d; played() < goal; await new Promise(requestAnimationFrame)) {
			const failure = document.getElementById("error").textContent;
			if (failure) throw new Error(failure);
		}
		return %s;
	})()`, played, frames, figure("allocations")))
}

func figure(id string) string {
	return fmt.Sprintf(`Number(document.getElementById(%q).textContent.replaceAll(",", ""))`, id)
}
