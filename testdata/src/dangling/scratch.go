package dangling

import "github.com/zeroalloc/zeroalloc/arena"

func (w *world) build() { w.order = cells(w.frame) }

func (w *world) total() int { return first(w.order) }

//hot:frame
func goodRefilled(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.build()
	w.sum += w.total()
	w.temp.Reset()
	w.sum += w.order[0]
}

//hot:frame
func (w *world) restart() {
	w.frame.Reset()
	w.sum += w.order[0] // want `uses what is left in the scratch place order after`
}

func badNotRefilled(w *world, a *arena.Arena) {
	w.build()
	w.restart()
}

//hot:frame
func goodPreviousFrame(w *world, a *arena.Arena) {
	w.older, w.newer = w.newer, cells(w.turns.Next())
	if w.older != nil {
		w.sum += w.older[0]
	}
}

//hot:frame
func badFrameBeforePrevious(w *world, a *arena.Arena) {
	w.oldest, w.older, w.newer = w.older, w.newer, cells(w.turns.Next())
	if w.oldest != nil {
		w.sum += w.oldest[0] // want `after w.turns.Next\(\)`
	}
}
