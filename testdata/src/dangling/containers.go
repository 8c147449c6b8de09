package dangling

import "github.com/zeroalloc/zeroalloc/arena"

func hotter(a, b *spark) bool { return a.heat > b.heat }

func badInMap(w *world, a *arena.Arena) {
	m := arena.NewMap[int, []int](4)
	m.Set(1, cells(a))
	a.Reset()
	s, _ := m.Get(1)
	w.sum += s[0] // want `arena memory after`
}

func badInMapLoop(w *world, a *arena.Arena) {
	m := arena.NewMap[int, []int](4)
	m.Set(1, cells(a))
	a.Reset()
	for _, s := range m.All() {
		w.sum += s[0] // want `arena memory after`
	}
}

func badInHeap(w *world, a *arena.Arena) {
	h := arena.NewHeap(4, hotter)
	h.Push(arena.New[spark](a))
	a.Reset()
	s, _ := h.Pop()
	w.sum += s.life // want `arena memory after`
}

func badQueuedThenPut(w *world, a *arena.Arena) {
	q, s := arena.NewQueue[*spark](4), w.sparks.Get()
	q.Push(s)
	w.sparks.Put(s)
	s, _ = q.Pop()
	s.life++ // want `pooled memory after`
}

func goodPutIfFull(w *world, a *arena.Arena) {
	q := arena.NewQueue[*spark](1)
	for range 2 {
		if s := w.sparks.Get(); !q.Push(s) {
			w.sparks.Put(s)
		}
	}
	s, _ := q.Pop()
	s.life++
}

//hot:frame
func goodMapCleared(w *world, a *arena.Arena) {
	w.index.Clear()
	w.frame.Reset()
	w.index.Set(w.sum, cells(w.frame))
	for _, s := range w.index.All() {
		w.sum += s[0]
	}
}

//hot:frame
func badMapNotCleared(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.memo.Set(w.sum, cells(w.frame))
	if s, ok := w.memo.Get(0); ok {
		w.sum += s[0] // want `scratch place memo`
	}
}

//hot:frame
func goodHeapDrained(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.open.Push(arena.New[spark](w.frame))
	for w.open.Len() > 0 {
		s, _ := w.open.Pop()
		w.sum += s.life
	}
}

func badFormatted(w *world, a *arena.Arena) {
	text := arena.Sprintf(a, "%d", w.sum)
	a.Reset()
	w.sum += len(arena.Sprintf(w.temp, "%s", text)) // want `arena memory after`
}
