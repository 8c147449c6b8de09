package escape

import "github.com/zeroalloc/zeroalloc/arena"

//hot:frame
func badValueOfMap(w *world, a *arena.Arena) {
	w.index.Set("key", arena.New[item](a)) // want `in a map, which outlives the frame`
}

//hot:frame
func badKeyOfMap(w *world, a *arena.Arena) {
	w.index.Set(arena.Sprintf(a, "key %d", w.sum), w.item) // want `in a map, which outlives the frame`
}

//hot:frame
func goodLookupInMap(w *world, a *arena.Arena) {
	w.item, _ = w.index.Get(text(a))
}

//hot:frame
func badHeap(w *world, a *arena.Arena) {
	w.cheapest.Push(arena.New[item](a)) // want `in a heap, which outlives the frame`
}

//hot:frame
func badQueue(w *world, a *arena.Arena) {
	w.inbox.Push(label{text: text(a)}) // want `in a queue, which outlives the frame`
}

//hot:frame
func goodScratchContainers(w *world, a *arena.Arena) {
	w.seen.Set(text(a), arena.New[node](a))
	for _, n := range w.seen.All() {
		n.cells = cells(a)
	}
	w.open.Push(arena.New[item](a))
	least, _ := w.open.Peek()
	w.sum += least.cost
	w.seen.Clear()
	w.open.Clear()
}

//hot:frame
func badOutOfScratchHeap(w *world, a *arena.Arena) {
	w.open.Push(arena.New[item](a))
	w.item, _ = w.open.Pop() // want `keeps arena memory`
}

//hot:frame
func badOutOfScratchMap(w *world, a *arena.Arena) {
	w.seen.Set(text(a), nil)
	for key := range w.seen.All() {
		w.name = key // want `keeps arena memory`
	}
	w.seen.Clear()
}

func (w *world) keepsOperand(x, y *label) bool {
	w.value = x // want `keeps arena memory`
	return false
}

//hot:frame
func badKeptByLess(w *world, a *arena.Arena) {
	w.labels.Push(arena.New[label](a))
	w.labels.Push(arena.New[label](a))
	w.labels.Clear()
}

func (w *world) keepingJob(a *arena.Arena, i int) {
	w.cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badJobKeeps(w *world, a *arena.Arena) {
	w.workers.For(1, w.keeping)
	w.workers.Reset()
}

func (w *world) readingJob(a *arena.Arena, i int) { w.sum += w.order[i] + cells(a)[i] }

//hot:frame
func goodJobReadsScratch(w *world, a *arena.Arena) {
	w.order = cells(a)
	w.workers.For(1, w.reading)
	w.workers.Reset()
}

//hot:frame
func badJobKeepsCaptured(w *world, a *arena.Arena) {
	s := cells(a)
	w.workers.For(1, func(*arena.Arena, int) {
		w.cells = s // want `keeps arena memory`
	})
}
