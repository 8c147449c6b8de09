package arena_test

import (
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
)

func TestBadMarksPanic(t *testing.T) {
	a := arena.NewArena(64)
	wantPanic(t, func() { a.Rewind(arena.Mark{}) }, "foreign mark")
	wantPanic(t, func() { a.Rewind(arena.NewArena(64).Mark()) }, "foreign mark")

	outer := a.Mark()
	arena.New[int32](a)
	inner := a.Mark()
	a.Rewind(outer)
	arena.New[particle](a) // now lies across inner
	wantPanic(t, func() { a.Rewind(inner) }, "stale mark", "rewound")

	a.Reset()
	wantPanic(t, func() { a.Rewind(outer) }, "stale mark", "Reset")
}

func TestMarksAreUnlimited(t *testing.T) {
	skipIfGuarded(t)
	const n = 10_000
	a := arena.NewArena(0)
	arena.Reserve[node](a, n+1)
	arenatest.NoAllocs(t, 2, func() {
		start := a.Mark()
		for range n {
			arena.New[node](a).x = 1
			outer := a.Mark()
			arena.New[node](a)
			a.Rewind(a.Mark())
			a.Rewind(outer)
		}
		a.Rewind(start)
		if s := arena.MakeSlice[node](a, n+1, n+1); s[0].x != 0 || s[n-1].x != 0 {
			t.Error("Rewind left values behind")
		}
		a.Reset()
	})
}

func TestCleanupsSeeTheirValuesAndMayDeferMore(t *testing.T) {
	a := arena.NewArena(0)
	arena.Reserve[string](a, 3)
	var ran []string
	record := func(s *string) { ran = append(ran, *s) }
	text := func(s string) *string {
		p := arena.New[string](a)
		*p = s
		return p
	}
	arena.Defer(a, record, text("first"))
	arena.Defer(a, func(s *string) { record(s); arena.Defer(a, record, text("nested")) }, text("second"))
	a.Reset()
	a.Reset()
	if want := []string{"second", "nested", "first"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
}

func TestPanickingCleanupRunsOnce(t *testing.T) {
	a := arena.NewArena(8)
	runs := 0
	arena.Defer(a, func(n *int) { *n++ }, &runs)
	arena.Defer(a, func(*int) { panic("boom") }, nil)
	wantPanic(t, a.Reset, "boom")
	a.Reset()
	if runs != 1 {
		t.Errorf("the other clean-up ran %d times", runs)
	}
}

func TestCleanupThatResetsMakesTheMarkStale(t *testing.T) {
	a := arena.NewArena(8)
	m := a.Mark()
	arena.Defer(a, (*arena.Arena).Reset, a)
	wantPanic(t, func() { a.Rewind(m) }, "stale mark")
}

func TestDeferLimit(t *testing.T) {
	runs := 0
	increment := func(n *int) { *n++ }
	a, made := arena.NewArena(0, arena.WithDefers(1)), here()
	arena.Defer(a, increment, &runs)
	wantPanic(t, func() { arena.Defer(a, increment, &runs) }, "all 1 clean-ups", "WithDefers", made)
	wantPanic(t, func() { arena.Defer(a, nil, &runs) }, "nil function")

	a = arena.NewArena(0, arena.WithDefers(1), arena.WithSpill())
	for range 5 {
		arena.Defer(a, increment, &runs)
	}
	a.Reset()
	if spills := a.Stats().Spills; runs != 5 || spills != 4 {
		t.Errorf("%d runs and %d spills, want 5 and 4", runs, spills)
	}
}
