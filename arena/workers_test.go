package arena_test

import (
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

func TestWorkersAgainstALoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 5).Draw(t, "workers")
		w := arena.NewWorkers(n, 0, arena.WithReserve[node](30))
		defer w.Close()
		for _, count := range rapid.SliceOfN(rapid.IntRange(0, 30), 1, 4).Draw(t, "counts") {
			calls, owners, results := make([]int, count), make([]*arena.Arena, count), make([]*node, count)
			w.For(count, func(a *arena.Arena, i int) {
				calls[i]++
				owners[i], results[i] = a, arena.New[node](a)
				results[i].x = float64(i)
			})
			turns := make(map[*arena.Arena]int)
			for i := range count {
				if calls[i] != 1 || results[i].x != float64(i) {
					t.Fatalf("turn %d ran %d times, and left %v", i, calls[i], results[i].x)
				}
				if turns[owners[i]]++; turns[owners[i]] > (count+n-1)/n {
					t.Fatalf("a worker took more than its share of %d", count)
				}
			}
			if runs := len(slices.Compact(owners)); runs != min(n, count) {
				t.Fatalf("%d runs of consecutive turns", runs)
			}
			clear(results)
			w.Reset()
		}
	})
}

func TestWorkersRunAtOnceAndTheCallerIsOne(t *testing.T) {
	const n = 4
	w := arena.NewWorkers(n, 0)
	defer w.Close()
	var arrived sync.WaitGroup
	var onCaller atomic.Int32
	arrived.Add(n)
	w.For(n, func(*arena.Arena, int) {
		if strings.Contains(string(debug.Stack()), "testing.tRunner(") {
			onCaller.Add(1)
		}
		arrived.Done()
		arrived.Wait()
	})
	if onCaller.Load() != 1 {
		t.Errorf("%d jobs ran on the calling goroutine", onCaller.Load())
	}
}

func TestTheFirstFailureOfAJobReachesTheCaller(t *testing.T) {
	w := arena.NewWorkers(3, 0)
	defer w.Close()
	first, second := errors.New("first"), errors.New("second")
	for failing := range 6 {
		for _, fail := range []struct {
			do   func()
			want any
		}{{func() { panic(first) }, first}, {runtime.Goexit, nil}} {
			ran, ended := make([]bool, 6), make(chan any)
			go func() {
				defer func() { ended <- recover() }()
				w.For(6, func(_ *arena.Arena, i int) {
					runtime.Gosched()
					if ran[i] = true; i == failing {
						fail.do()
					} else if i == 5 {
						panic(second)
					}
				})
				t.Error("For returned")
			}()
			if got := <-ended; got != fail.want {
				t.Errorf("turn %d: recovered %v, want %v", failing, got, fail.want)
			}
			for i := range ran {
				if skipped := failing%2 == 0 && i == failing+1; ran[i] == skipped {
					t.Errorf("turn %d failed, and these ran: %v", failing, ran)
				}
			}
			// Those who failed take no part in the first, and are back for the second.
			w.For(1, func(*arena.Arena, int) {})
			w.For(6, func(*arena.Arena, int) {})
		}
	}
}

func TestWorkersRejectMisuse(t *testing.T) {
	w, made := arena.NewWorkers(2, 4), here()
	idle := func(*arena.Arena, int) {}
	wantPanic(t, func() { w.For(1, nil) }, "nil function")
	wantPanic(t, func() { w.For(-1, idle) }, "negative count")
	for turn := range 2 {
		inJob := func(f func(*arena.Arena)) func() {
			return func() {
				w.For(2, func(a *arena.Arena, i int) {
					if i == turn {
						f(a)
					}
				})
			}
		}
		wantPanic(t, inJob(func(*arena.Arena) { w.For(1, idle) }), "Workers.For while the workers are busy")
		wantPanic(t, inJob(func(*arena.Arena) { w.Reset() }), "Workers.Reset while")
		wantPanic(t, inJob(func(*arena.Arena) { w.Close() }), "Workers.Close while")
		wantPanic(t, inJob(func(a *arena.Arena) { arena.New[int64](a) }), "full", made)
		wantPanic(t, inJob(func(a *arena.Arena) { arena.New[string](a) }), "arena.WithReserve[string](n)", made)
	}
	w.Close()
	w.Close()
	w.Reset()
	wantPanic(t, func() { w.For(1, idle) }, "after Close")
}

func TestCloseEndsTheGoroutines(t *testing.T) {
	waiting := func() int {
		stacks := make([]byte, 1<<20)
		return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "arena.(*helper).serve(")
	}
	await := func(want int) {
		for deadline := time.Now().Add(time.Minute); waiting() != want; runtime.Gosched() {
			if time.Now().After(deadline) {
				t.Fatalf("%d goroutines, want %d", waiting(), want)
			}
		}
	}
	w := arena.NewWorkers(4, 0)
	await(3)
	w.Close()
	await(0)
}

func TestIdleWorkersDoNotKeepTheJobAlive(t *testing.T) {
	w := arena.NewWorkers(2, 0)
	defer w.Close()
	captured := new(node)
	watched := weak.Make(captured)
	w.For(2, func(*arena.Arena, int) { runtime.KeepAlive(captured) })
	w.For(1, func(*arena.Arena, int) {})
	for tries := 0; !isCollected(watched); tries++ { // a worker may not be asleep yet
		if tries == 100 {
			t.Fatal("what the job captured is still alive")
		}
	}
}

func TestWorkersSizing(t *testing.T) {
	w := arena.NewWorkers(2, 0, arena.WithSpill(), arena.WithReserve[string](0))
	defer w.Close()
	w.For(2, func(a *arena.Arena, i int) {
		arena.MakeSlice[byte](a, 0, 40*(i+1))
		arena.MakeSlice[string](a, 0, 8-i)
	})
	w.Reset()
	wantText(t, sizingOf(t, w.WriteSizing), "frames: 2,", "w := arena.NewWorkers(2, 100, arena.WithSpill(), arena.WithReserve[string](10))\n")
}
