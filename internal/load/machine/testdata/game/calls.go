package main

import (
	"sync"
	"time"

	"github.com/zeroalloc/zeroalloc/internal/load/machine/testdata/shapes"
)

func inertArithmetic(s []int, i int) int { return s[i] / i }

func inertLock(mu *sync.Mutex) {
	mu.Lock()
	time.Sleep(1)
	mu.Unlock()
}

func inertMap(m map[string]int, k string) int {
	delete(m, k)
	return m[""]
}

//go:noinline
func inertEven(n int) bool { return n == 0 || inertOdd(n-1) }

//go:noinline
func inertOdd(n int) bool { return n != 0 && inertEven(n-1) }

//go:noinline
func activePing(n int) { activePong(n) }

//go:noinline
func activePong(n int) {
	activePing(n)
	activeInlined(n)
}

//go:noinline
func activeInlined(n int) {
	shapes.Sink = shapes.NewSquare(n)
}

func activeIndirect(f func()) { f() }

func activeDefer(mu *sync.Mutex) { defer mu.Unlock() }

func activePool(p *sync.Pool) any { return p.Get() }

func activeGeneric(b *shapes.Box[string]) { b.Scale(1) }

func activeLiterals(n int) (func() int, func()) {
	return func() int { return n },
		func() {}
}

func activeLoop(seq func(func(int) bool)) {
	for n := range seq {
		defer inertOdd(n)
	}
}
