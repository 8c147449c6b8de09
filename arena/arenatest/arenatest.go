// Package arenatest asserts in tests that frames do not allocate.
package arenatest

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
)

// NoAllocs calls frame the given number of times, and fails t if that allocates
// on the heap even once. The failure names the allocating lines.
//
// Every call counts, the first included: run any warm-up frames beforehand.
// So does what other goroutines allocate meanwhile, so do not use it in parallel
// tests. The runtime's own records do not count, such as its caches of type
// assertions and its records of waiting goroutines. For the duration NoAllocs
// sets GOMAXPROCS to 1, holds off the collector and profiles every allocation.
//
// The guards of package arena allocate, so under a guard tag NoAllocs runs the
// frames and then skips the test.
func NoAllocs(t testing.TB, frames int, frame func()) {
	t.Helper()
	if frames < 1 {
		t.Fatalf("arenatest: NoAllocs over %d frames would check nothing", frames)
		return
	}
	if arena.Guarded {
		runFrames(frames, frame)
		t.Skip("arenatest: allocations cannot be counted under a guard tag")
		return
	}
	if m := measure(frames, frame); m.objects > 0 {
		noun := "allocations"
		if m.objects == 1 {
			noun = "allocation"
		}
		t.Errorf("%d %s in %d frames, want none%s", m.objects, noun, frames, m.describe())
	}
}

func measure(frames int, frame func()) measurement {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer holdOffCollector()()
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)

	runtime.MemProfileRate = 0
	earlier := profiledSites()
	var before, after runtime.MemStats
	runtime.MemProfileRate = 1
	// Mallocs is exact, where the profile and AllocsPerRun are not.
	runtime.ReadMemStats(&before)
	runFrames(frames, frame)
	runtime.ReadMemStats(&after)
	runtime.MemProfileRate = 0

	if after.Mallocs == before.Mallocs {
		return measurement{}
	}
	return attribute(int64(after.Mallocs-before.Mallocs), earlier, profiledSites())
}

// holdOffCollector keeps collections from emptying a sync.Pool mid-count. Frames
// that make a lot of garbage still get one, rather than exhaust the machine.
func holdOffCollector() (restore func()) {
	const garbageAllowed = 256 << 20
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, int64(stats.Sys)+garbageAllowed))
	return func() {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}
}

// runFrames marks the top of the user's part of a stack.
//
//go:noinline
func runFrames(frames int, frame func()) {
	for range frames {
		frame()
	}
}
