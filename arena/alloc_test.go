package arena_test

import (
	"math"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
)

func TestValuesAreAligned(t *testing.T) {
	a := arena.NewArena(1024)
	for range 9 {
		arena.New[byte](a)
		if p := arena.New[atomic.Int64](a); uintptr(unsafe.Pointer(p))%8 != 0 {
			t.Fatalf("atomic.Int64 at %p", p)
		}
		arena.New[[3]byte](a)
		if s := arena.MakeSlice[uint32](a, 1, 1); uintptr(unsafe.Pointer(&s[0]))%4 != 0 {
			t.Fatalf("uint32 at %p", s)
		}
	}
}

func TestReusedMemoryIsZero(t *testing.T) {
	a := arena.NewArena(2000)
	for range 2 {
		small, large := arena.New[[16]byte](a), arena.New[[1000]byte](a)
		made := arena.MakeSlice[byte](a, 0, 100)
		extended := arena.Push(a, made[:100], 0)
		for _, s := range [][]byte{small[:], large[:], extended[:cap(extended)]} {
			for i := range s {
				if s[i] != 0 {
					t.Fatalf("byte %d of %d is %d", i, len(s), s[i])
				}
				s[i] = 0xFF
			}
		}
		a.Reset()
	}
}

func TestEmptyRequestsFitInAFullArena(t *testing.T) {
	a := arena.NewArena(8)
	arena.New[uint64](a)
	if arena.New[struct{}](a) == nil || arena.New[[0]*int](a) == nil {
		t.Error("nil pointer to a value of no size")
	}
	if s := arena.MakeSlice[particle](a, 0, 0); s == nil || cap(s) != 0 {
		t.Errorf("empty slice = %#v", s)
	}
	s := arena.MakeSlice[struct{}](a, math.MaxInt-1, math.MaxInt-1)
	if s = arena.Push(a, s, struct{}{}); len(s) != math.MaxInt {
		t.Errorf("len = %d", len(s))
	}
	wantPanic(t, func() { arena.Push(a, s, struct{}{}) }, "overflows")
	if got := arena.String(a, nil) + arena.Concat(a); got != "" {
		t.Errorf("empty string = %q", got)
	}
}

func TestFullArenaNamesTheLineToChange(t *testing.T) {
	a, made := arena.NewArena(40), here()
	arena.New[particle](a)
	wantPanic(t, func() { arena.New[particle](a) }, "1 × arena_test.particle", "needs 32 B", "32 of 40 B", made)

	reserved := func() string { arena.Reserve[node](a, 2); return here() }()
	arena.New[node](a)
	wantPanic(t, func() { arena.MakeSlice[node](a, 0, 5) }, "5 × arena_test.node", "1 of the 2 reserved", reserved)
	wantPanic(t, func() { arena.New[string](a) }, "arena.Reserve[string]", made)
	wantPanic(t, func() { arena.TryNew[string](a) }, "arena.Reserve[string]")
	wantPanic(t, func() { arena.New[int](new(arena.Arena)) }, "needs NewArena")
}

func TestBadSizesPanic(t *testing.T) {
	a := arena.NewArena(64, arena.WithSpill())
	for want, calls := range map[string][]func(){
		"negative": {
			func() { arena.NewArena(-1) },
			func() { arena.WithDefers(-1) },
			func() { arena.Reserve[node](a, -1) },
			func() { arena.NewPool[node](-1) },
			func() { arena.NewTable[node](-1) },
			func() { arena.NewRing[node](-1) },
		},
		"0 <= len <= cap": {
			func() { arena.MakeSlice[int](a, -1, 1) },
			func() { arena.MakeSlice[int](a, 0, -1) },
			func() { arena.TryMakeSlice[int](a, 2, 1) },
		},
		"overflows": {
			func() { arena.NewArena(math.MaxInt) },
			func() { arena.Reserve[node](a, math.MaxInt/2) },
			func() { arena.NewPool[node](math.MaxInt / 2) },
			func() { arena.MakeSlice[particle](a, 0, math.MaxInt/16+1) }, // wraps to 0
			func() { arena.TryMakeSlice[particle](a, 0, math.MaxInt) },
			func() { arena.PadLeft(a, "", math.MaxInt, 'é') },
		},
		"at least 1": {func() { arena.NewRotation(0, 64) }},
	} {
		for _, call := range calls {
			wantPanic(t, call, "arena: ", want)
		}
	}
	if got := a.Stats(); got.Used != 0 || got.Spills != 0 {
		t.Errorf("bad requests changed the arena: %+v", got)
	}
}

func TestTryNeitherSpillsNorTakes(t *testing.T) {
	a := arena.NewArena(16, arena.WithSpill())
	if p, ok := arena.TryNew[particle](a); ok || p != nil {
		t.Errorf("TryNew = %v, %v", p, ok)
	}
	if s, ok := arena.TryMakeSlice[byte](a, 0, 17); ok || s != nil {
		t.Errorf("TryMakeSlice = %v, %v", s, ok)
	}
	if s, ok := arena.TryMakeSlice[byte](a, 3, 16); !ok || len(s) != 3 || cap(s) != 16 {
		t.Errorf("TryMakeSlice of the whole arena = %v, %v", s, ok)
	}
	if got := a.Stats(); got.Refusals != 2 || got.Spills != 0 || got.Max != 16 {
		t.Errorf("Stats = %+v", got)
	}
}

func TestSpillIsCountedInThePeak(t *testing.T) {
	a := arena.NewArena(32, arena.WithSpill())
	for range 3 {
		arena.New[particle](a).x = 1
	}
	a.Reset()
	arena.New[particle](a)
	if got := a.Stats(); got.Spills != 2 || got.Max != 96 || got.Used != 32 {
		t.Errorf("Stats = %+v", got)
	}
}

func TestHeapObjectsLiveExactlyAsLongAsTheFrame(t *testing.T) {
	type holder struct{ target *[64]int }
	const n = 1000
	a := arena.NewArena(0, arena.WithSpill())
	arena.Reserve[holder](a, n)
	targets := make([]weak.Pointer[[64]int], n)
	var middle arena.Mark
	for i := range targets {
		if i == n/2 {
			middle = a.Mark()
		}
		h := arena.New[holder](a)
		h.target = &[64]int{i}
		targets[i] = weak.Make(h.target)
	}
	wantAlive := func(when string, want int) {
		runtime.GC()
		runtime.GC()
		for i, w := range targets {
			if p := w.Value(); (p != nil) != (i < want) || p != nil && p[0] != i {
				t.Fatalf("%s: object %d is %p, want the first %d alive", when, i, p, want)
			}
		}
	}
	wantAlive("in the frame", n)
	a.Rewind(middle)
	wantAlive("after Rewind", n/2)
	a.Reset()
	wantAlive("after Reset", 0)
	runtime.KeepAlive(a)
}

func TestReserveKeepsTheLargestAndEarlierValues(t *testing.T) {
	a := arena.NewArena(0)
	arena.Reserve[particle](a, 10) // holds no pointers
	arena.Reserve[string](a, 1)
	first := arena.New[string](a)
	*first = "kept"
	m := a.Mark()
	arena.Reserve[string](a, 3)
	arena.Reserve[string](a, 2)
	arena.MakeSlice[string](a, 2, 2)
	if _, ok := arena.TryNew[string](a); ok {
		t.Error("reservations added up")
	}
	a.Rewind(m)
	if _, ok := arena.TryMakeSlice[string](a, 2, 2); !ok || *first != "kept" {
		t.Errorf("after Rewind: room = %v, first = %q", ok, *first)
	}
}

type tagged[Tag any] struct{ _ *Tag }

// These reserve one value each of 2, 8 and 24 distinct types.
func reserve2[T any](a *arena.Arena) []func() bool {
	return []func() bool{reserve1[[1]T](a), reserve1[[2]T](a)}
}
func reserve8[T any](a *arena.Arena) []func() bool {
	return slices.Concat(reserve2[[1]T](a), reserve2[[2]T](a), reserve2[[3]T](a), reserve2[[4]T](a))
}
func reserve24[T any](a *arena.Arena) []func() bool {
	return slices.Concat(reserve8[[1]T](a), reserve8[[2]T](a), reserve8[[3]T](a))
}
func reserve1[T any](a *arena.Arena) func() bool {
	arena.Reserve[*tagged[T]](a, 1)
	return func() bool { _, ok := arena.TryNew[*tagged[T]](a); return ok }
}

func TestMoreTypesThanHashBuckets(t *testing.T) {
	a := arena.NewArena(0)
	takers := slices.Concat(reserve24[int8](a), reserve24[int16](a), reserve24[int32](a))
	for i, take := range takers {
		if !take() || take() {
			t.Fatalf("type %d of %d does not have exactly its own one value", i, len(takers))
		}
	}
}

func TestPushFillsAnArenaExactly(t *testing.T) {
	const n = 1000
	a := arena.NewArena(4 * n)
	arena.Reserve[string](a, n)
	var numbers []int32
	var names []string
	for i := range int32(n) {
		numbers, names = arena.Push(a, numbers, i), arena.Append(a, names, "x")
	}
	if len(numbers) != n || numbers[n-1] != n-1 || strings.Join(names, "") != strings.Repeat("x", n) {
		t.Errorf("lost values: %d numbers, %d names", len(numbers), len(names))
	}
	wantPanic(t, func() { arena.Push(a, numbers, 0) }, "full")
}

func TestAppendCopiesForeignAndOverlappingSlices(t *testing.T) {
	a := arena.NewArena(256)
	heap := []int16{1, 2, 3}
	s := arena.Append(a, heap[:2:2], 9)
	s = arena.Append(a, s, s...)
	if !slices.Equal(s, []int16{1, 2, 9, 1, 2, 9}) || heap[2] != 3 {
		t.Errorf("s = %v, heap = %v", s, heap)
	}
}

// The speed of these depends on the compiler inlining them whole.
func TestFastPathsAreInlined(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if testing.CoverMode() != "" || info != nil && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-gcflags" || s.Key == "-race"
	}) {
		t.Skip("build flags change inlining")
	}
	skipIfGuarded(t)
	a, pool := arena.NewArena(0), arena.NewPool[particle](0)
	arena.Reserve[node](a, 0)
	for name, call := range map[string]func(){
		"New, plain":    func() { arena.New[particle](a) },
		"New, pointers": func() { arena.New[node](a) },
		"Push":          func() { arena.Push(a, nil, particle{}) },
		"Get":           func() { pool.Get() },
		"Put":           func() { pool.Put(nil) },
	} {
		if calls := realCallsAtPanic(call); len(calls) > 0 {
			t.Errorf("%s: not inlined: %q", name, calls)
		}
	}
}

// realCallsAtPanic lists the package's functions that have a stack frame of
// their own when f panics, apart from the slow path.
func realCallsAtPanic(f func()) (calls []string) {
	defer func() {
		recover()
		stack := make([]uintptr, 32)
		frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack)])
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			ours := slices.Contains([]string{"alloc.go", "append.go", "pool.go"}, path.Base(frame.File))
			slow := strings.Contains(frame.Function, "arena.take") || strings.Contains(frame.Function, "arena.grow")
			if ours && !slow && frame.Func != nil {
				calls = append(calls, frame.Function)
			}
		}
	}()
	f()
	return []string{"no panic"}
}
