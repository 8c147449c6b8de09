package arenatest_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
)

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...) }

func wantFailure(t *testing.T, frames int, frame func(), parts ...string) {
	t.Helper()
	r := &recorder{TB: t}
	arenatest.NoAllocs(r, frames, frame)
	for _, part := range parts {
		if !strings.Contains(r.failure, part) {
			t.Errorf("missing %q in failure %q", part, r.failure)
		}
	}
}

func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line+1)
}

var sink any

func TestCleanFramesPass(t *testing.T) {
	a := arena.NewArena(64)
	arenatest.NoAllocs(t, 100, func() {
		arena.New[int](a)
		a.Reset()
	})
	if frames := a.Stats().Frames; frames != 100 {
		t.Errorf("ran %d frames", frames)
	}
}

func TestOneAllocationInManyFramesIsNamed(t *testing.T) {
	line := nextLine()
	allocate := func() { sink = new([64]byte) }
	for _, culprit := range []int{0, 9_999} {
		n := 0
		wantFailure(t, 10_000, func() {
			if n == culprit {
				allocate()
			}
			n++
		}, "1 allocation in 10000 frames", "\n1 at "+line)
	}
}

func TestTinyAllocationsAreCountedExactly(t *testing.T) {
	line := nextLine()
	wantFailure(t, 1000, func() { sink = new(byte) }, "1000 allocations", line)
}

func TestAllocationInALibraryNamesTheCaller(t *testing.T) {
	line := nextLine()
	wantFailure(t, 5, func() { runtime.KeepAlive(strings.Repeat("ab", 100)) }, "5 allocations", "strings.Repeat", "called from "+line)
}

func TestGoStatementsAreCounted(t *testing.T) {
	// Never ending, because go reuses a finished goroutine without allocating.
	wait := func() { select {} }
	wantFailure(t, 200, func() { go wait() }, "allocations in 200 frames")
}

func TestNoFramesIsAnError(t *testing.T) {
	wantFailure(t, 0, func() {}, "would check nothing")
}

func TestRuntimeSettingsAreRestored(t *testing.T) {
	settings := func() [4]int64 {
		percent := debug.SetGCPercent(100)
		debug.SetGCPercent(percent)
		return [4]int64{int64(runtime.GOMAXPROCS(0)), int64(runtime.MemProfileRate), int64(percent), debug.SetMemoryLimit(-1)}
	}
	before := settings()
	arenatest.NoAllocs(t, 1, func() {})
	if after := settings(); after != before {
		t.Errorf("settings went from %v to %v", before, after)
	}
}

type (
	updater interface{ update() }
	drawer  interface{ draw() }
	enemy   struct{ updates int }
)

func (e *enemy) update() { e.updates++ }

// The runtime fills the cache of an assertion on about one call in a thousand.
func TestCachesOfAssertionsDoNotCount(t *testing.T) {
	e := new(enemy)
	entities := []any{e, 1, "wall", 2.5}
	arenatest.NoAllocs(t, 50_000, func() {
		for _, entity := range entities {
			if u, ok := entity.(updater); ok {
				u.update()
			}
			switch entity := entity.(type) {
			case drawer:
				entity.draw()
			case updater:
				entity.update()
			}
		}
	})
	if e.updates != 100_000 {
		t.Errorf("%d updates", e.updates)
	}
}

func TestRecordsOfWaitsDoNotCount(t *testing.T) {
	// More goroutines start to wait than the runtime can have spare records for.
	var start atomic.Bool
	var running, waiting sync.WaitGroup
	release := make(chan struct{})
	defer close(release)
	for range 300 {
		running.Add(1)
		waiting.Add(1)
		go func() {
			for running.Done(); !start.Load(); {
				runtime.Gosched()
			}
			waiting.Done()
			<-release
		}()
	}
	running.Wait()
	arenatest.NoAllocs(t, 1, func() {
		start.Store(true)
		waiting.Wait()
		time.Sleep(time.Microsecond)
	})
}
