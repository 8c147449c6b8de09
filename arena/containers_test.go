package arena_test

import (
	"maps"
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

func TestPoolAgainstModel(t *testing.T) {
	skipIfGuarded(t)
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(0, 6).Draw(t, "capacity")
		pool := arena.NewPool[node](capacity)
		var taken, released []*node
		peak := 0
		t.Repeat(map[string]func(*rapid.T){
			"get": func(t *rapid.T) {
				p, ok := pool.TryGet()
				if ok != (len(taken) < capacity) || ok != (p != nil) {
					t.Fatalf("TryGet = %p, %v with %d taken", p, ok, len(taken))
				}
				if !ok {
					return
				}
				if *p != (node{}) || slices.Contains(taken, p) {
					t.Fatalf("%p is in use or not zero: %v", p, *p)
				}
				if n := len(released); n > 0 {
					if p != released[n-1] {
						t.Fatal("not the value released last")
					}
					released = released[:n-1]
				}
				*p = node{next: p, z: 1}
				taken = append(taken, p)
				peak = max(peak, len(taken))
			},
			"put": func(t *rapid.T) {
				if len(taken) == 0 {
					t.Skip("nothing taken")
				}
				i := rapid.IntRange(0, len(taken)-1).Draw(t, "i")
				pool.Put(taken[i])
				released = append(released, taken[i])
				taken = slices.Delete(taken, i, i+1)
			},
			"put again": func(t *rapid.T) {
				for _, p := range released {
					if !panics(func() { pool.Put(p) }) {
						t.Fatal("a second Put was accepted")
					}
				}
			},
			"": func(t *rapid.T) {
				if pool.Len() != len(taken) || pool.Cap() != capacity || pool.Peak() != peak {
					t.Fatalf("Len, Cap, Peak = %d, %d, %d", pool.Len(), pool.Cap(), pool.Peak())
				}
				if slices.ContainsFunc(taken, func(p *node) bool { return p.next != p }) {
					t.Fatal("a taken value changed")
				}
			},
		})
	})
}

func TestPoolPanics(t *testing.T) {
	pool, made := arena.NewPool[[3]byte](2), here()
	p := pool.Get()
	pool.Get()
	wantPanic(t, func() { pool.Get() }, "all 2 values of Pool[[3]uint8]", made)
	inside := (*[3]byte)(unsafe.Pointer(&p[1]))
	for _, foreign := range []*[3]byte{nil, new([3]byte), arena.NewPool[[3]byte](1).Get(), inside} {
		wantPanic(t, func() { pool.Put(foreign) }, "foreign", made)
	}
	skipIfGuarded(t)
	pool.Put(p)
	wantPanic(t, func() { pool.Put(p) }, "second Put")
}

func TestPoolTellsValuesOfNoSizeApart(t *testing.T) {
	skipIfGuarded(t)
	pool := arena.NewPool[struct{}](2)
	first, second := pool.Get(), pool.Get()
	pool.Put(first)
	wantPanic(t, func() { pool.Put(first) }, "second Put")
	pool.Put(second)
	if pool.Len() != 0 {
		t.Errorf("Len = %d", pool.Len())
	}
}

func TestTableAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(0, 6).Draw(t, "capacity")
		table := arena.NewTable[int](capacity)
		foreign, _ := arena.NewTable[int](1).Insert(-1)
		handles := []arena.Handle[int]{{}, foreign}
		want := make(map[arena.Handle[int]]int)
		peak := 0
		t.Repeat(map[string]func(*rapid.T){
			"insert": func(t *rapid.T) {
				h, ok := table.Insert(len(handles))
				if ok != (len(want) < capacity) || ok == slices.Contains(handles, h) {
					t.Fatalf("Insert = %v, %v with %d values", h, ok, len(want))
				}
				if ok {
					want[h] = len(handles)
					handles = append(handles, h)
					peak = max(peak, len(want))
				}
			},
			"remove": func(t *rapid.T) {
				h := handles[len(handles)-1-rapid.IntRange(0, len(handles)-1).Draw(t, "age")]
				if _, live := want[h]; table.Remove(h) != live {
					t.Fatalf("Remove(%v) = %v", h, !live)
				}
				delete(want, h)
			},
			"remove the first while ranging": func(*rapid.T) {
				for h := range table.All() {
					table.Remove(h)
					delete(want, h)
					break
				}
			},
			"": func(t *rapid.T) {
				for _, h := range handles {
					v, live := want[h]
					if p := table.Get(h); (p != nil) != live || live && *p != v {
						t.Fatalf("Get(%v) = %v, want %v, %v", h, p, v, live)
					}
				}
				got := make(map[arena.Handle[int]]int)
				for h, p := range table.All() {
					got[h] += *p
				}
				if !maps.Equal(got, want) || table.Len() != len(want) || table.Cap() != capacity || table.Peak() != peak {
					t.Fatalf("All = %v, want %v; Len, Cap, Peak = %d, %d, %d", got, want, table.Len(), table.Cap(), table.Peak())
				}
			},
		})
	})
}

func TestRingAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(0, 5).Draw(t, "capacity")
		ring := arena.NewRing[int](capacity)
		var want []int
		next := 0
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				next++
				fits := len(want) < capacity
				if ring.Push(next) != fits {
					t.Fatalf("Push = %v", !fits)
				}
				if fits {
					want = append(want, next)
				}
			},
			"overwrite": func(t *rapid.T) {
				for range rapid.IntRange(1, 4).Draw(t, "times") {
					next++
					ring.PushOverwrite(next)
					want = append(want, next)
				}
				want = want[max(len(want)-capacity, 0):]
			},
			"pop": func(t *rapid.T) {
				v, ok := ring.Pop()
				if ok != (len(want) > 0) || ok && v != want[0] || !ok && v != 0 {
					t.Fatalf("Pop = %d, %v from %v", v, ok, want)
				}
				want = want[min(1, len(want)):]
			},
			"clear": func(*rapid.T) { ring.Clear(); want = nil },
			"": func(t *rapid.T) {
				var got []int
				for i := range ring.Len() {
					got = append(got, *ring.At(i))
				}
				if !slices.Equal(got, want) || ring.Cap() != capacity {
					t.Fatalf("ring is %v of %d, want %v", got, ring.Cap(), want)
				}
				if !panics(func() { ring.At(-1) }) || !panics(func() { ring.At(len(want)) }) {
					t.Fatal("At accepted an index out of range")
				}
			},
		})
	})
}

func TestReleasedValuesKeepNothingAlive(t *testing.T) {
	type blob = [64]int
	watched := make(map[string]weak.Pointer[blob])
	watch := func(name string) *blob {
		p := new(blob)
		watched[name] = weak.Make(p)
		return p
	}
	pool, table := arena.NewPool[*blob](1), arena.NewTable[*blob](1)
	popped, cleared := arena.NewRing[*blob](1), arena.NewRing[*blob](2)
	a := arena.NewArena(0)

	p := pool.Get()
	*p = watch("Put")
	pool.Put(p)
	h, _ := table.Insert(watch("Remove"))
	table.Remove(h)
	popped.Push(watch("Pop"))
	popped.Pop()
	for _, name := range []string{"overwritten", "Clear, at the end", "Clear, wrapped"} {
		cleared.PushOverwrite(watch(name))
	}
	cleared.Clear()
	arena.Defer(a, func(*blob) {}, watch("Defer"))
	a.Reset()

	runtime.GC()
	for name, w := range watched {
		if w.Value() != nil {
			t.Errorf("%s: the value is still alive", name)
		}
	}
	runtime.KeepAlive([]any{pool, table, popped, cleared, a})
}

func TestRotationKeepsMemoryForNFrames(t *testing.T) {
	for n := 1; n <= 3; n++ {
		r := arena.NewRotation(n, 0)
		arena.ReserveEach[[]int](r, 1)
		var released []int
		for frame := range 10 {
			a := r.Current()
			value := arena.New[[]int](a)
			*value = []int{frame}
			arena.Defer(a, func(v *[]int) { released = append(released, (*v)[0]) }, value)
			if r.Next() != r.Current() {
				t.Fatal("Next did not return the current arena")
			}
			if want := max(frame+2-n, 0); len(released) != want || want > 0 && released[want-1] != want-1 {
				t.Fatalf("n = %d: after frame %d, released %v", n, frame, released)
			}
		}
	}
}
