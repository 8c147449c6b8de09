// Package engine stands for a library whose calls allocate only when its cache misses.
package engine

import "slices"

type image [48]byte

var (
	key      int
	cached   *image
	queue    []int64
	handlers []func()
)

// Draw allocates when k differs from the last one.
//
//go:noinline
func Draw(k int) int {
	if k != key {
		key, cached = k, new(image)
	}
	return k
}

// Text is Draw, with the allocation in the standard library.
func Text(k int) {
	if k%2 == 0 {
		queue = slices.Grow([]int64(nil), 8+k%2)
	}
}

// Overlay is Draw, for a trust.
//
//go:noinline
func Overlay(k int) {
	if k > 0 {
		cached = new(image)
	}
}

// Each calls f, and may allocate.
//
//go:noinline
func Each(k int, f func()) {
	if k < 0 {
		cached = new(image)
	}
	f()
}

// Handle keeps a handler for Dispatch.
func Handle(f func()) { handlers = append(handlers, f) }

// Dispatch calls the handlers.
//
//go:noinline
func Dispatch() {
	for _, f := range handlers {
		f()
	}
}
