package arena_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/arena"
)

// Both are 32 bytes on 64-bit targets.
type (
	particle struct{ x, _, _, _ float64 }
	node     struct {
		next    *node
		x, _, z float64
	}
)

// A contender returns a frame function that fills out with fresh zero values,
// writes a field of each and releases them. The loops are written out for each
// type because a generic one would time the dictionary look-ups too.
type contender[T any] struct {
	name  string
	setUp func(out []*T) (frame func())
}

func BenchmarkPlain(b *testing.B) {
	compare(b, plainSlice, append([]contender[particle]{
		{"New", plainArena},
		{"Pool", plainPool},
		{"sync.Pool", plainSyncPool},
		{"new", plainHeap},
	}, plainExperiments...))
}

func BenchmarkPointers(b *testing.B) {
	compare(b, nodeSlice, append([]contender[node]{
		{"New", nodeArena},
		{"new", nodeHeap},
	}, nodeExperiments...))
}

func compare[T any](b *testing.B, baseline func([]*T) func(), contenders []contender[T]) {
	for _, objects := range []int{1_000, 100_000} {
		for _, c := range contenders {
			b.Run(fmt.Sprintf("objects=%d/%s", objects, c.name), func(b *testing.B) {
				frame, reference := c.setUp(make([]*T, objects)), baseline(make([]*T, objects))
				race(b, objects, frame, reference, "x-slice")
			})
		}
	}
}

// race alternates bursts of frame and baseline, so that both meet the same
// noise, and reports the ratio of their median times.
func race(b *testing.B, objects int, frame, baseline func(), unit string) {
	burst := 1_000_000 / objects
	var own, base []time.Duration
	for b.Loop() {
		base = append(base, timeFrames(burst, baseline))
		own = append(own, timeFrames(burst, frame))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(own)/float64(burst*objects), "ns/object")
	b.ReportMetric(median(own)/median(base), unit)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func timeFrames(n int, frame func()) time.Duration {
	runtime.GC() // or one side would pay for the other's garbage
	start := time.Now()
	for range n {
		frame()
	}
	return time.Since(start)
}

// frameOf keeps a frame's loop in a function of its own, compiled the same way
// for every contender.
func frameOf[S, T any](loop func(S, []*T), state S, out []*T) func() {
	return func() { loop(state, out) }
}

func plainSlice(out []*particle) func() {
	return frameOf(func(values []particle, out []*particle) {
		for i := range out {
			p := &values[i]
			*p = particle{}
			p.x = 1
			out[i] = p
		}
	}, make([]particle, len(out)), out)
}

func plainArena(out []*particle) func() {
	return frameOf(func(a *arena.Arena, out []*particle) {
		for i := range out {
			p := arena.New[particle](a)
			p.x = 1
			out[i] = p
		}
		a.Reset()
	}, arena.NewArena(32*len(out)), out)
}

func plainPool(out []*particle) func() {
	return frameOf(func(pool *arena.Pool[particle], out []*particle) {
		for i := range out {
			p := pool.Get()
			p.x = 1
			out[i] = p
		}
		for _, p := range out {
			pool.Put(p)
		}
	}, arena.NewPool[particle](len(out)), out)
}

func plainSyncPool(out []*particle) func() {
	return frameOf(func(pool *sync.Pool, out []*particle) {
		for i := range out {
			p := pool.Get().(*particle)
			*p = particle{}
			p.x = 1
			out[i] = p
		}
		for _, p := range out {
			pool.Put(p)
		}
	}, &sync.Pool{New: func() any { return new(particle) }}, out)
}

func plainHeap(out []*particle) func() {
	return frameOf(func(_ struct{}, out []*particle) {
		for i := range out {
			p := new(particle)
			p.x = 1
			out[i] = p
		}
	}, struct{}{}, out)
}

func nodeSlice(out []*node) func() {
	return frameOf(func(values []node, out []*node) {
		for i := range out {
			p := &values[i]
			*p = node{}
			p.x = 1
			out[i] = p
		}
	}, make([]node, len(out)), out)
}

func nodeArena(out []*node) func() {
	a := arena.NewArena(0)
	arena.Reserve[node](a, len(out))
	return frameOf(func(a *arena.Arena, out []*node) {
		for i := range out {
			p := arena.New[node](a)
			p.x = 1
			out[i] = p
		}
		a.Reset()
	}, a, out)
}

func nodeHeap(out []*node) func() {
	return frameOf(func(_ struct{}, out []*node) {
		for i := range out {
			p := new(node)
			p.x = 1
			out[i] = p
		}
	}, struct{}{}, out)
}

// BenchmarkMixed takes values of three types a frame: from a pool for each
// type, against the baseline of one arena for all.
func BenchmarkMixed(b *testing.B) {
	type contact struct{ _, _ int32 }
	for _, objects := range []int{1_000, 100_000} {
		b.Run(fmt.Sprintf("objects=%d/Pools", objects), func(b *testing.B) {
			n := objects / 3
			particles, nodes, contacts := make([]*particle, n), make([]*node, n), make([]*contact, n)
			a := arena.NewArena(40 * n)
			arena.Reserve[node](a, n)
			fromArena := func() {
				for i := range n {
					particles[i], nodes[i], contacts[i] = arena.New[particle](a), arena.New[node](a), arena.New[contact](a)
				}
				a.Reset()
			}
			particlePool, nodePool, contactPool := arena.NewPool[particle](n), arena.NewPool[node](n), arena.NewPool[contact](n)
			fromPools := func() {
				for i := range n {
					particles[i], nodes[i], contacts[i] = particlePool.Get(), nodePool.Get(), contactPool.Get()
				}
				for i := range n {
					particlePool.Put(particles[i])
					nodePool.Put(nodes[i])
					contactPool.Put(contacts[i])
				}
			}
			race(b, 3*n, fromPools, fromArena, "x-arena")
		})
	}
}

// BenchmarkPush grows a slice from nil, against append into one that has room.
func BenchmarkPush(b *testing.B) {
	const objects = 1_000
	a, roomy := arena.NewArena(32*objects), make([]particle, 0, objects)
	race(b, objects, func() {
		var s []particle
		for range objects {
			s = arena.Push(a, s, particle{x: 1})
		}
		a.Reset()
	}, func() {
		s := roomy[:0]
		for range objects {
			s = append(s, particle{x: 1})
		}
		roomy = s
	}, "x-append")
}
