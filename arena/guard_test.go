//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

type (
	plainValue   struct{ n int32 }
	pointerValue struct {
		n int32
		_ *pointerValue
	}
)

// A lender takes a value, and returns a function that releases it without
// itself keeping a pointer to it.
type lender[T any] func() (value *T, takenAt string, release func() (releasedAt string))

func line() string {
	_, file, n, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, n)
}

func lenders[T any]() map[string]lender[T] {
	a, pool, table := NewArena(64), NewPool[T](1), NewTable[T](1)
	Reserve[T](a, 2)
	return map[string]lender[T]{
		"Reset": func() (*T, string, func() string) {
			return New[T](a), line(), func() string { a.Reset(); return line() }
		},
		"Rewind": func() (*T, string, func() string) {
			m := a.Mark()
			return &MakeSlice[T](a, 1, 1)[0], line(), func() string { a.Rewind(m); return line() }
		},
		"Put": func() (*T, string, func() string) {
			p, at := pool.Get(), line()
			return p, at, func() string { pool.Put(takeOut(&p)); return line() }
		},
		"Remove": func() (*T, string, func() string) {
			var zero T
			h, at := first(table.Insert(zero)), line()
			return table.Get(h), at, func() string { table.Remove(h); return line() }
		},
	}
}

func takeOut[T any](p **T) (v *T) {
	v, *p = *p, nil
	return v
}

func first[T any](v T, _ bool) T { return v }

// forgetOtherTests discards what earlier tests released.
func forgetOtherTests() { drainLedgers() }

func wantFinding(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no finding, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("missing %q in: %v", part, err)
		}
	}
}

func TestGuardsOnEveryRelease(t *testing.T) {
	t.Run("plain", func(t *testing.T) { testGuards(t, func(v *plainValue) *int32 { return &v.n }) })
	t.Run("pointers", func(t *testing.T) { testGuards(t, func(v *pointerValue) *int32 { return &v.n }) })
}

func testGuards[T any](t *testing.T, field func(*T) *int32) {
	forgetOtherTests()
	paged := paging && typeOf[T]().ptrBytes == 0
	var kept *int32
	var read int32
	for _, c := range []struct {
		name         string
		afterRelease func(p *int32)
		found        bool
	}{
		{"correct", nil, false},
		{"write", func(p *int32) { *p = 1 }, true},
		{"read", func(p *int32) { read += *p }, paged || strict},
		{"keep", func(p *int32) { kept = p }, collecting},
	} {
		for operation, lend := range lenders[T]() {
			t.Run(c.name+"/"+operation, func(t *testing.T) {
				var takenAt, releasedAt string
				err := Check(func() {
					value, at, release := lend()
					takenAt = at
					p := field(value)
					*p = 7
					if c.afterRelease == nil {
						release()
						return
					}
					releasedAt = release()
					c.afterRelease(p)
				})
				runtime.KeepAlive(kept)
				kept = nil
				if c.found {
					wantFinding(t, err, nameOf[T]()+" taken at "+takenAt, "released by "+operation+" at "+releasedAt)
				} else if err != nil {
					t.Errorf("unexpected finding: %v", err)
				}
			})
		}
	}
}

var lasting *pointerValue

func TestResetFindsAPointerKeptPastItsFrame(t *testing.T) {
	if !collecting {
		t.Skip("this guard does not look for pointers")
	}
	forgetOtherTests()
	defer func() { lasting = nil }()
	a := NewArena(0)
	Reserve[pointerValue](a, 1)
	frames := 0
	err := Check(func() {
		for ; frames < 10; frames++ {
			if p := New[pointerValue](a); frames == 3 {
				lasting = p
			}
			a.Reset()
		}
	})
	wantFinding(t, err, "a pointer remains", "in frame 4")
	if frames > 4 {
		t.Errorf("found only after %d frames", frames)
	}
}

func TestAFieldOverwrittenEveryFrameIsAllowed(t *testing.T) {
	if strict {
		t.Skip("arenastrict allows none")
	}
	forgetOtherTests()
	a := NewArena(0)
	Reserve[pointerValue](a, 1)
	if err := Check(func() {
		for range 5 {
			lasting = New[pointerValue](a)
			a.Reset()
		}
		lasting = nil
	}); err != nil {
		t.Error(err)
	}
}

func TestSecondPutIsFoundAfterReuse(t *testing.T) {
	forgetOtherTests()
	pool := NewPool[plainValue](1)
	err := Check(func() {
		p := pool.Get()
		pool.Put(p)
		pool.Get()
		pool.Put(p)
	})
	wantFinding(t, err, "plainValue taken at", "released by Put")
}

func TestFaultNamesItsFrameMuchLater(t *testing.T) {
	if !paging {
		t.Skip("this guard does not protect pages")
	}
	forgetOtherTests()
	for perFrame, want := range map[int]string{1: "plainValue taken at", 100: "of memory released by Reset"} {
		a := NewArena(1 << 10)
		var usedAt string
		err := Check(func() {
			a.Reset()
			stale := New[plainValue](a)
			for range 1000 {
				a.Reset()
				for range perFrame {
					New[plainValue](a)
				}
			}
			func() { usedAt = line(); stale.n++ }()
		})
		wantFinding(t, err, "use at "+usedAt, want, "in frame 2")
	}
}

func TestCheckLetsOtherPanicsThrough(t *testing.T) {
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not reach the caller")
		}
	}()
	Check(func() { lasting.n++ })
}

type linked struct{ previous *linked }

func TestADroppedValueKeepsNothingAlive(t *testing.T) {
	forgetOtherTests()
	frame, r := NewArena(0, WithReserve[linked](1)), NewRotation(3, 0, WithReserve[linked](1))
	if err := Check(func() {
		for range 10 {
			// It waits for its arena's turn long after what it points to has gone.
			New[linked](r.Next()).previous = New[linked](frame)
			frame.Reset()
		}
	}); err != nil {
		t.Error(err)
	}
}

var keptLink *linked

func TestAKeptValueStillKeepsWhatItPointsTo(t *testing.T) {
	if !collecting {
		t.Skip("this guard does not look for pointers")
	}
	forgetOtherTests()
	defer func() { keptLink = nil }()
	frame, level := NewArena(0, WithReserve[linked](1)), NewArena(0, WithReserve[linked](1))
	var takenAt string
	err := Check(func() {
		keptLink = New[linked](level)
		keptLink.previous, takenAt = New[linked](frame), line()
		frame.Reset()
	})
	wantFinding(t, err, "a pointer remains to arena.linked taken at "+takenAt)
}

func TestFaultsOnOtherGoroutinesAreReported(t *testing.T) {
	if !paging {
		t.Skip("this guard does not protect pages")
	}
	forgetOtherTests()
	a, w := NewArena(4), NewWorkers(2, 0)
	defer w.Close()
	stale := New[plainValue](a)
	a.Reset()
	var usedAt string
	use := func() { usedAt = line(); stale.n++ }

	reports := make(chan error)
	go func() { reports <- Check(use) }()
	err := <-reports
	wantFinding(t, err, "use at "+usedAt, "plainValue taken at")

	err = Check(func() {
		w.For(2, func(_ *Arena, i int) {
			if i == 1 {
				use()
			}
		})
	})
	wantFinding(t, err, "use at "+usedAt, "plainValue taken at")
}

func TestGuardsWatchTextJobsAndContainers(t *testing.T) {
	w := NewWorkers(2, 64)
	defer w.Close()
	m, h, q := NewMap[int, string](1), NewHeap(1, func(a, b string) bool { return a < b }), NewQueue[string](1)
	for name, c := range map[string]struct {
		keep       func(string)
		read, drop func()
	}{
		"Map":   {func(s string) { m.Set(0, s) }, func() { s, _ := m.Get(0); _ = strings.Clone(s) }, m.Clear},
		"Heap":  {func(s string) { h.Push(s) }, func() { s, _ := h.Peek(); _ = strings.Clone(s) }, h.Clear},
		"Queue": {func(s string) { q.Push(s) }, func() { s, _ := q.Pop(); q.Push(s); _ = strings.Clone(s) }, func() { q.Pop() }},
	} {
		t.Run(name, func(t *testing.T) {
			forgetOtherTests()
			var takenAt string
			job := func(a *Arena, i int) {
				if i == 1 {
					text, at := Sprintf(a, "job %d", i), line()
					takenAt = at
					c.keep(text)
				}
			}
			if err := Check(func() { w.For(2, job); c.read(); c.drop(); w.Reset() }); err != nil {
				t.Errorf("unexpected finding: %v", err)
			}
			err := Check(func() { w.For(2, job); w.Reset(); c.read() })
			c.drop()
			wantFinding(t, err, "5 × uint8 taken at "+takenAt, "released by Reset")
		})
	}
}
