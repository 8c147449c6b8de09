//go:build !js

package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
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

func TestLoadingThenCountingFromZero(t *testing.T) {
	p := openDemo(t, steppedScreen, `{
		const fetchNow = fetch, arrived = new Promise((resolve) => (window.finishLoading = resolve));
		window.fetch = async (url) => (await arrived, fetchNow(url));
	}`)
	p.want(`$("status").textContent.startsWith("Loading") && $("status").offsetHeight > 0`)
	p.want(`/Heap allocates.*Pooled reuses.*switch/s.test($("introduction").innerText)`)
	p.want(`finishLoading(), refresh(0, 60).then(() => $("allocations").textContent + $("collections").textContent == "00")`)
	p.want(`refresh(1, 60).then(() => $("status").textContent == "")`)
	if n := p.number(figure("allocations")); n > 1000 {
		t.Errorf("%d allocations after one frame", n)
	}
}

func TestSameSpeedOnAnyScreen(t *testing.T) {
	p := openDemo(t, steppedScreen)
	p.want(`refresh(1, 60).then(() => true)`)
	for _, hertz := range []int{30, 60, 120, 144} {
		before := p.number(played)
		if got := p.number(fmt.Sprintf(`refresh(%d, %d).then(() => %s)`, hertz/2, hertz, played)) - before; got < 29 || got > 31 {
			t.Errorf("%d frames in half a second at %d Hz", got, hertz)
		}
	}
	before := p.number(played)
	if got := p.number(`refresh(1, 0.01).then(() => `+played+`)`) - before; got > 5 {
		t.Errorf("%d frames at once after a pause", got)
	}
}

func TestBursts(t *testing.T) {
	const sparks, poolSize = 700, 16_000
	p := openDemo(t, steppedScreen)
	particles := func() int { return p.number(`refresh(1, 60).then(() => ` + figure("particles") + `)`) }
	click := func(times int) {
		for range times {
			p.do(chromedp.Click(chromedp.CSS("#sky")))
		}
	}

	before := particles()
	click(30)
	if added := particles() - before; added < 29*sparks {
		t.Errorf("30 clicks on the heap added %d particles", added)
	}

	p.want(`new Promise((resolve) => setTimeout(resolve, 500)).then(() => refresh(1, 60)).then(() => ` + figure("rate") + ` > 0)`)
	p.do(chromedp.Click(chromedp.CSS("label.pooled")))
	p.want(figure("rate") + " == 0")

	p.do(chromedp.KeyEvent("\t"))
	for _, key := range []string{"\r", " "} {
		before = particles()
		p.do(chromedp.KeyEvent(key), chromedp.KeyEvent(key), chromedp.KeyEvent(key))
		if added := particles() - before; added < 2*sparks {
			t.Errorf("three presses of %q added %d particles", key, added)
		}
	}
	p.want(`$("status").textContent == ""`)
	click(15)
	if n := particles(); n > poolSize || n < poolSize-sparks {
		t.Errorf("%d particles in a full pool", n)
	}
	p.want(`$("status").textContent.includes("pool is full")`)
}

func TestFitsEveryWindow(t *testing.T) {
	p := openDemo(t, steppedScreen)
	for _, size := range [][2]int64{{320, 568}, {390, 660}, {720, 600}, {1366, 650}, {1920, 1080}} {
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		t.Log("window", size)
		p.want(`refresh(1, 60).then(() => $("graph").getBoundingClientRect().bottom <= innerHeight)`)
		p.want(`document.documentElement.scrollWidth <= innerWidth && $("sky").clientHeight >= 100`)
		p.want(`$("graph").width == $("graph").clientWidth && $("graph").height == $("graph").clientHeight`) // unscaled labels
	}
}

func TestSwitchShowsItsStateInForcedColours(t *testing.T) {
	p := openDemo(t, steppedScreen)
	p.forceColours()
	p.want(`matchMedia("(forced-colors: active)").matches`)
	p.want(`new Set(["heap", "pooled"].map((id) => getComputedStyle($(id).parentElement).backgroundColor.match(/\d+/g).slice(0, 3).join())).size == 2`)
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
