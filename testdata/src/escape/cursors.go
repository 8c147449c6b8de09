package escape

import "github.com/zeroalloc/zeroalloc/arena"

func (w *world) extend(a *arena.Arena) {
	w.cursor.next = arena.New[node](a)
	w.cursor = w.cursor.next
}

//hot:frame
func goodThroughCursor(w *world, a *arena.Arena) {
	w.cursor = arena.New[node](a)
	w.extend(a)
	w.extend(a)
	w.cursor = nil
}

//hot:frame
func goodThroughStack(w *world, a *arena.Arena) {
	w.stack = append(w.stack[:0], arena.New[node](a))
	w.fillTop(a)
	clear(w.stack)
}

func (w *world) fillTop(a *arena.Arena) { w.stack[len(w.stack)-1].cells = cells(a) }

//hot:frame
func badCursorAtLastingNode(w *world, a *arena.Arena) {
	w.tail = arena.New[node](a)
	if w.sum == 0 {
		w.tail = w.node
	}
	w.fillTail(a)
	w.tail = nil
}

func (w *world) fillTail(a *arena.Arena) {
	w.tail.cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badCursorSetAtSetUp(w *world, a *arena.Arena) {
	w.root.cells = cells(a) // want `keeps arena memory`
	w.root = arena.New[node](a)
}

//go:noinline
func (w *world) advance() { w.cursor = w.cursor.next }

type stepper interface{ advance() }

//hot:frame
func goodCursorMovedByCallee(w *world, a *arena.Arena) {
	w.cursor = arena.New[node](a)
	w.cursor.next = arena.New[node](a)
	stepper(w).advance()
	w.cursor.cells = cells(a)
	w.cursor = nil
}
