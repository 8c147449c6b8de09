//go:build !js

package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/zeroalloc/zeroalloc/examples/internal/prereq"
)

var screenshot = flag.String("screenshot", "", "write a picture of the demo to this PNG `file`")

func TestCounterClimbsOnlyOnTheHeap(t *testing.T) {
	p := openDemo(t)
	const frames = 90
	start := p.allocationsAfter(1)
	if got := p.allocationsAfter(frames) - start; got < 50*frames {
		t.Errorf("heap: %d allocations in %d frames, want one for each spark", got, frames)
	}

	p.do(chromedp.Click(chromedp.CSS("label.pooled")))
	start = p.allocationsAfter(2)
	p.do(chromedp.Click(chromedp.CSS("#sky")))
	if got := p.allocationsAfter(frames) - start; got != 0 {
		t.Errorf("pooled: %d allocations in %d frames and a click, want 0", got, frames)
	}
	for _, id := range []string{"sky", "graph"} {
		const painted = `document.getElementById(%q).getContext("2d").getImageData(0, 0, 1200, 520).data.filter(Boolean).length`
		if n := p.number(fmt.Sprintf(painted, id)); n < 10_000 {
			t.Errorf("only %d bytes of #%s are painted", n, id)
		}
	}
	if n := p.number(figure("particles")); n < 1000 {
		t.Errorf("%d particles, want thousands", n)
	}

	p.do(chromedp.Click(chromedp.CSS("label.heap")))
	if p.allocationsAfter(2) == start {
		t.Error("the counter stands still after switching back to the heap")
	}
}

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("needs -screenshot")
	}
	p := openDemo(t)
	p.allocationsAfter(500)
	p.do(chromedp.Click(chromedp.CSS("label.pooled")))
	p.allocationsAfter(220)
	picture, err := chromedp.Run(p.browser, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(*screenshot, picture, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestPortInUse(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	err = serve(t.Context(), taken.Addr().(*net.TCPAddr).Port, func(string) { t.Fatal("served on a port in use") })
	if err == nil || !strings.Contains(err.Error(), "-port") {
		t.Errorf("error %v, want one that names -port", err)
	}
}

// A page is the demo, open in headless Chromium.
type page struct {
	t       *testing.T
	browser context.Context
}

func openDemo(t *testing.T) page {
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

// number evaluates a JavaScript expression, and awaits it if it is a promise.
func (p page) number(expression string) int {
	p.t.Helper()
	n, err := chromedp.Run(p.browser, chromedp.Evaluate[int](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return n
}

// allocationsAfter lets the game play more frames, and reads the counter that the user sees.
func (p page) allocationsAfter(frames int) int {
	p.t.Helper()
	return p.number(fmt.Sprintf(`(async () => {
		const played = () => Number(document.body.dataset.frame ?? 0);
		for (const goal = played() + %d; played() < goal; await new Promise(requestAnimationFrame)) {
			const failure = document.getElementById("error").textContent;
			if (failure) throw new Error(failure);
		}
		return %s;
	})()`, frames, figure("allocations")))
}

func figure(id string) string {
	return fmt.Sprintf(`Number(document.getElementById(%q).textContent.replaceAll(",", ""))`, id)
}
