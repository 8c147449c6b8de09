package arena_test

import (
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

// A shadowed slice lives in the arena, with its expected contents on the heap.
type shadowed[T comparable] struct{ got, want []T }

type markModel struct {
	mark                          arena.Mark
	used                          int
	bytes, words, names, cleanups int
}

type arenaModel struct {
	a        *arena.Arena
	next     int
	bytes    []shadowed[byte]
	words    []shadowed[uint64]
	names    []shadowed[string]
	marks    []markModel
	stale    []arena.Mark
	pending  []int
	ran      []int
	mustHave []int
}

func TestArenaAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &arenaModel{a: arena.NewArena(rapid.IntRange(0, 600).Draw(t, "bytes"), arena.WithSpill(), arena.WithDefers(2))}
		arena.Reserve[string](m.a, rapid.IntRange(0, 60).Draw(t, "names"))
		t.Repeat(map[string]func(*rapid.T){
			"bytes": func(t *rapid.T) { change(t, m, &m.bytes, m.top().bytes, func(n int) byte { return byte(n) | 1 }) },
			"words": func(t *rapid.T) { change(t, m, &m.words, m.top().words, func(n int) uint64 { return ^uint64(n) }) },
			"names": func(t *rapid.T) { change(t, m, &m.names, m.top().names, strconv.Itoa) },
			"defer": m.deferOne,
			"mark":  m.mark,
			"back":  m.back,
			"stale": m.rewindToStale,
			"":      m.check,
		})
	})
}

func (m *arenaModel) top() markModel {
	if len(m.marks) == 0 {
		return markModel{}
	}
	return m.marks[len(m.marks)-1]
}

// change makes a slice, or grows one from index first on: growing an earlier
// one would tie it to the latest mark.
func change[T comparable](t *rapid.T, m *arenaModel, all *[]shadowed[T], first int, value func(int) T) {
	for range rapid.IntRange(1, 4).Draw(t, "steps") {
		n := rapid.IntRange(0, 6).Draw(t, "n")
		values := make([]T, n)
		for i := range values {
			m.next++
			values[i] = value(m.next)
		}
		i := rapid.IntRange(first, len(*all)).Draw(t, "slice")
		if i == len(*all) {
			s := takeSlice[T](t, m.a, n)
			if !slices.Equal(s[:cap(s)], make([]T, cap(s))) {
				t.Fatalf("fresh memory holds %v", s[:cap(s)])
			}
			*all = append(*all, shadowed[T]{s, values[:copy(s, values)]})
			continue
		}
		s := &(*all)[i]
		if n == 1 {
			s.got = arena.Push(m.a, s.got, values[0])
		} else {
			s.got = arena.Append(m.a, s.got, values...)
		}
		s.want = append(s.want, values...)
	}
}

func takeSlice[T any](t *rapid.T, a *arena.Arena, n int) []T {
	try := rapid.Bool().Draw(t, "try")
	switch {
	case n == 2 && !try:
		return unsafe.Slice(arena.New[T](a), 1)
	case try:
		s, _ := arena.TryMakeSlice[T](a, n, n+1)
		return s
	}
	return arena.MakeSlice[T](a, n, n)
}

func (m *arenaModel) deferOne(*rapid.T) {
	m.next++
	id := m.next
	m.pending = append(m.pending, id)
	arena.Defer(m.a, func(id *int) { m.ran = append(m.ran, *id) }, &id)
}

func (m *arenaModel) mark(*rapid.T) {
	m.marks = append(m.marks, markModel{m.a.Mark(), m.a.Stats().Used, len(m.bytes), len(m.words), len(m.names), len(m.pending)})
}

// back rewinds to a mark, or with index -1 resets.
func (m *arenaModel) back(t *rapid.T) {
	i := len(m.marks) - 1 - rapid.IntRange(0, len(m.marks)).Draw(t, "depth")
	for _, later := range m.marks[i+1:] {
		m.stale = append(m.stale, later.mark)
	}
	m.marks = m.marks[:i+1]
	to := m.top()
	m.bytes = slices.Delete(m.bytes, to.bytes, len(m.bytes))
	m.words = slices.Delete(m.words, to.words, len(m.words))
	m.names = slices.Delete(m.names, to.names, len(m.names))
	slices.Reverse(m.pending[to.cleanups:])
	m.mustHave = append(m.mustHave, m.pending[to.cleanups:]...)
	m.pending = m.pending[:to.cleanups]
	if i < 0 {
		m.a.Reset()
	} else {
		m.a.Rewind(to.mark)
	}
	if used := m.a.Stats().Used; used != to.used {
		t.Fatalf("%d B in use, want %d", used, to.used)
	}
}

func (m *arenaModel) rewindToStale(t *rapid.T) {
	if len(m.stale) == 0 {
		t.Skip("no stale mark")
	}
	stale := m.stale[rapid.IntRange(0, len(m.stale)-1).Draw(t, "mark")]
	if !panics(func() { m.a.Rewind(stale) }) {
		t.Fatal("Rewind accepted a stale mark")
	}
}

func (m *arenaModel) check(t *rapid.T) {
	checkShadows(t, m.bytes)
	checkShadows(t, m.words)
	checkShadows(t, m.names)
	if !slices.Equal(m.ran, m.mustHave) {
		t.Fatalf("clean-ups ran as %v, want %v", m.ran, m.mustHave)
	}
}

func checkShadows[T comparable](t *rapid.T, all []shadowed[T]) {
	for i, s := range all {
		if !slices.Equal(s.got, s.want) {
			t.Fatalf("slice %d is %v, want %v", i, s.got, s.want)
		}
	}
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}
