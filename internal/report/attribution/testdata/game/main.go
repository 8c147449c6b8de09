// A comment "want kind objects ..." lists the findings of its line, with what each allocates a frame.
// One that says "lets through objects" is above a waiver.
package main

import (
	"os"
	"sync"

	"engine"
	"game/atlas"

	"github.com/zeroalloc/zeroalloc/frameprofile"
)

//hot:tolerate engine.* -- its caches

// lets through 1
//
//hot:tolerate game/atlas.* -- in this module

// lets through 1
//
//hot:trust engine.Overlay -- for debugging

type (
	small [32]byte
	large [256]byte
)

var (
	recorder = frameprofile.Start(os.Args[1], 10, 100)

	tick  int
	one   *small
	other *large
	never = len(os.Args) > 9

	caches [9]map[int]*small
	pool   = sync.Pool{New: func() any { return new(large) }}
	jobs   = make(chan func())
	done   = make(chan bool)
)

func main() {
	for i := range caches {
		caches[i] = make(map[int]*small, 1000)
	}
	engine.Handle(handler)
	go func() {
		for job := range jobs {
			job()
			done <- true
		}
	}()
	for proved(); !recorder.Done(); proved() {
		tick++
		plain()
		tolerated()
		steady()
		waived()
		shared(3) // from outside the roots
		other = new(large)
	}
}

//hot:frame
func proved() { recorder.Frame() }

//hot:frame
func plain() {
	common()
	// lets through 1
	common()                                      //hot:allow heap -- the second call
	one, other = new(small), largeIf(tick%2 == 0) // want heap 1
	one, other = new(small), new(large)           // want heap 1 heap 1
	if never {
		one = new(small) // want heap 0
	}
	func() {
		one = new(small) // want heap 1
	}()
	generic[small](&one)
	deep(200)
	jobs <- job
	<-done
}

func common() {
	one = new(small) // want heap 1
}

func largeIf(ok bool) *large {
	if ok {
		return new(large) // want heap 0.5
	}
	return nil
}

//go:noinline
func generic[T any](p **T) {
	*p = new(T) // want heap 1
}

// deep allocates further down than a profile's stacks go.
//
//go:noinline
func deep(n int) {
	if n == 0 {
		one = new(small) // want heap 1
		return
	}
	deep(n - 1)
}

func job() {
	one = new(small) // want heap 1
}

//hot:frame
func tolerated() {
	engine.Draw(0)
	engine.Text(tick) // want growth 0.5
	engine.Text(min(tick%20, 1))
	engine.Text(min(tick%10, 1)) // want growth 0.1
	engine.Overlay(tick)
	atlas.Place(0)
	atlas.Place(tick) // want heap 1
	engine.Each(tick, callback)
	engine.Each(tick,
		// lets through 1
		//hot:cold -- a click
		func() { one = new(small) })
	engine.Dispatch()
	defer engine.Text(tick) // want growth 0.5
}

func callback() {
	one = new(small) // want heap 1
}

func handler() {
	one = new(small) // want heap 1
}

//hot:frame steady
func steady() {
	if caches[0][tick%5] == nil {
		caches[0][tick%5] = new(small)
	}
	if caches[1][tick] == nil {
		caches[1][tick] = new(small) // want heap 1
	}
	if caches[3][tick] == nil {
		caches[3][tick] = &small{} // want heap 1
		engine.Text(tick)          // want growth 0.5
	}
	if caches[4][tick] == nil {
		// lets through 1
		caches[4][tick] = new(small) //hot:allow heap -- and not the map
	}
	pool.Put(pool.Get())
	shared(0)
}

// shared misses its cache only when it is called from waived code, or from no root.
//
//go:noinline
func shared(n int) {
	if k := min(n, 1) * (tick<<2 + n); caches[2][k] == nil {
		caches[2][k] = new(small)
	}
}

//hot:frame steady
func waived() {
	load()
	// lets through 1
	shared(2) //hot:allow heap -- few keys
	// lets through 0.5
	engine.Text(tick) //hot:allow growth -- short texts
	each(passed)
}

// lets through 1
//
//hot:cold -- between levels
func load() { shared(1) }

// lets through 1
//
//hot:cold -- a helper
//go:noinline
func each(f func()) {
	other = new(large)
	f()
}

func passed() {
	one = new(small) // want heap 1
}
