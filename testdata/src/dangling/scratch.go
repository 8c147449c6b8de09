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

//hot:frame
func badEveryOtherFrame(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.sum++; w.sum == 1 {
		w.cached = cells(w.frame)
	}
	for _, cell := range w.cached { // want `scratch place cached`
		w.sum += cell
	}
}

func (w *world) fillOnce() {
	if w.lazy == nil {
		w.lazy = cells(w.temp)
	}
}

//hot:frame
func (w *world) drawLazily() {
	w.fillOnce()
	w.sum += w.lazy[0] // want `scratch place lazy`
}

func badResetByCaller(w *world, a *arena.Arena) {
	w.drawLazily()
	w.temp.Reset()
}

//hot:frame
func goodReadOnlyIfFilled(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.yes = !w.yes; w.yes {
		w.shown = cells(w.frame)
	}
	w.sum++
	w.readShown()
}

func (w *world) readShown() {
	if w.yes {
		w.sum += w.shown[0]
	}
}

//hot:frame
func goodFilledOrNil(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.yes = !w.yes; w.yes {
		w.optional = cells(w.frame)
	} else {
		w.optional = nil
	}
	for _, cell := range w.optional {
		w.sum += cell
	}
}

//hot:frame
func badListOfSomeFrames(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.yes {
		w.yes = false
		w.visible = append(w.visible[:0], arena.New[spark](w.frame))
	}
	for _, s := range w.visible {
		w.sum += s.life // want `scratch place visible`
	}
}

//hot:frame
func goodListOfEachFrame(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.lit = w.lit[:0]
	for range w.sum % 3 {
		w.lit = append(w.lit, arena.New[spark](w.frame))
	}
	for _, s := range w.lit {
		w.sum += s.life
	}
	w.sum++
}

//hot:frame
func goodLeftNil(w *world, a *arena.Arena) {
	if w.no {
		return
	}
	w.frame.Reset()
	w.events = arena.Push(w.frame, w.events, 1)
	w.flush()
}

func (w *world) flush() {
	if len(w.events) == 0 {
		return
	}
	w.sum += w.events[0]
	w.events = nil
}

//hot:frame
func (w *world) collect() {
	w.frame.Reset()
	w.queue = arena.Push(w.frame, w.queue, 1)
}

//hot:frame
func (w *world) consume() {
	w.sum += w.queue[0]
	w.queue = nil
}

func goodLeftNilByAnotherRoot(w *world, a *arena.Arena) {
	w.collect()
	w.consume()
}

//hot:frame
func badSometimesLeftNil(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.backlog = arena.Push(w.frame, w.backlog, 1) // want `scratch place backlog`
	if w.no {
		w.backlog = nil
	}
}

//hot:frame
func badOnlyTruncated(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.spare = arena.Push(w.frame, w.spare, 1) // want `scratch place spare`
	w.spare = w.spare[:0]
}

func (w *world) tryFill() bool {
	if w.yes = !w.yes; w.yes {
		return false
	}
	w.shown = cells(w.frame)
	return true
}

//hot:frame
func goodResultTellsOfFill(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.tryFill() {
		w.sum += w.shown[0]
	}
}

//hot:frame
func (w *world) rebuildIfChanged() {
	if w.yes {
		w.menu, w.yes = nil, false
		w.ui.Reset()
		w.menu = cells(w.ui)
	}
	w.sum += w.menu[0]
}

func goodResetComesWithFill(w *world, a *arena.Arena) {
	for range 3 {
		w.rebuildIfChanged()
	}
}

//hot:frame
func goodFilledInFixedLoop(w *world, a *arena.Arena) {
	w.frame.Reset()
	for range 3 {
		w.last = cells(w.frame)
	}
	w.sum += w.last[0]
}

//hot:frame
func goodStructZeroed(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.tally.hits = arena.Push(w.frame, w.tally.hits, 1)
	w.sum += w.tally.hits[0]
	w.tally = tally{}
}

//hot:frame
func badAnotherStructZeroed(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.tally.misses = arena.Push(w.frame, w.tally.misses, 1) // want `scratch place misses`
	w.other = tally{}
}

func (w *world) toggle() { w.isHidden = !w.isHidden }

//hot:frame
func badReadUnderSwitch(w *world, a *arena.Arena) {
	w.frame.Reset()
	if w.sum++; w.sum == 1 {
		w.title = cells(w.frame)
	}
	if !w.isHidden {
		w.sum += w.title[0] // want `scratch place title`
	}
}

func (w *world) setHint(has bool) { w.hasHint = has }

//hot:frame
func goodReadUnderFlagOfFill(w *world, a *arena.Arena) {
	w.frame.Reset()
	w.setHint(false)
	if w.sum++; w.sum == 1 {
		w.hint = cells(w.frame)
		w.setHint(true)
	}
	if w.hasHint {
		w.sum += w.hint[0]
	}
}
