package dangling

import (
	"errors"

	"github.com/zeroalloc/zeroalloc/arena"
)

func badFieldAddress(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	heat := &s.heat
	w.sparks.Put(s)
	*heat = 1 // want `uses pooled memory after w.sparks.Put\(s\)`
}

func badSecondPut(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	defer w.sparks.Put(s) // want `releases pooled memory after`
	w.sparks.Put(s)
}

func badPutInLoop(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	for range 2 {
		w.sparks.Put(s) // want `releases pooled memory after`
	}
}

func goodGetInLoop(w *world, a *arena.Arena) {
	var last *spark
	for i := range 4 {
		s := w.sparks.Get()
		if i == 2 {
			w.sparks.Put(s)
			continue
		}
		if last != nil {
			s.heat = last.heat
			w.sparks.Put(last)
		}
		last = s
	}
	w.sparks.Put(last)
}

func goodEitherOne(w *world, a *arena.Arena) {
	keep, drop := w.sparks.Get(), w.sparks.Get()
	if w.yes {
		keep, drop = drop, keep
	}
	w.sparks.Put(drop)
	w.sum += keep.life
}

func goodPointerField(w *world, a *arena.Arena) {
	l := w.links.Get()
	l.spark = w.sparks.Get()
	s := l.spark
	w.links.Put(l)
	w.sum += s.life
}

func (w *world) chain() *link {
	l := w.links.Get()
	l.next = w.links.Get()
	l.next.spark = new(spark)
	return l
}

func goodFreedList(w *world, a *arena.Arena) {
	for l := w.chain(); l != nil; {
		next := l.next
		w.links.Put(l)
		l = next
	}
}

func badFreedList(w *world, a *arena.Arena) {
	for l := w.chain(); l != nil; l = l.next { // want `pooled memory after`
		w.links.Put(l)
	}
}

func badThroughField(w *world, a *arena.Arena) {
	w.spawn()
	w.sparks.Put(w.current)
	w.sum += w.current.life // want `pooled memory after`
}

func (w *world) spawn() { w.current = w.sparks.Get() }

func goodFieldRenewed(w *world, a *arena.Arena) {
	w.spawn()
	old := w.current
	w.spawn()
	w.sparks.Put(old)
	w.sum += w.current.life
	w.sparks.Put(w.current)
	w.spawn()
	w.sum += w.current.life
}

func (w *world) retire() {
	w.sparks.Put(w.current)
	w.current = nil
}

func badCalleePutsField(w *world, a *arena.Arena) {
	w.spawn()
	s := w.current
	w.retire()
	s.life++ // want `pooled memory after`
}

func badElement(w *world, a *arena.Arena) {
	w.live = append(w.live[:0], w.sparks.Get())
	for i := range w.live {
		w.sparks.Put(w.live[i])
		w.sum += w.live[i].heat // want `pooled memory after`
	}
}

func goodFilter(w *world, a *arena.Arena) {
	w.live = append(w.live, w.sparks.Get(), w.sparks.Get())
	kept := w.live[:0]
	for i, s := range w.live {
		if i%2 == 0 {
			w.sparks.Put(s)
			continue
		}
		s.life++
		kept = append(kept, s)
	}
	clear(w.live[len(kept):])
	w.live = kept
	w.sum += w.live[0].life
}

func goodFlag(w *world, a *arena.Arena) {
	s, isGone := w.sparks.Get(), false
	if w.yes {
		w.sparks.Put(s)
		isGone = true
	}
	if !isGone {
		s.life++
	}
}

func (w *world) expire(s *spark) bool {
	if s.life > 0 {
		return false
	}
	w.sparks.Put(s)
	return true
}

func goodResultSaysSo(w *world, a *arena.Arena) {
	if s := w.sparks.Get(); !w.expire(s) {
		s.life--
	}
}

func badResultIgnored(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	w.expire(s)
	s.life-- // want `pooled memory after`
}

var errCold = errors.New("cold")

func (w *world) light(s *spark) error {
	if s.heat == 0 {
		w.sparks.Put(s)
		return errCold
	}
	return nil
}

func goodErrorSaysSo(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	if err := w.light(s); err != nil {
		return
	}
	s.life++
}

func (w *world) settle(s *spark, isLast bool) {
	if isLast {
		w.sparks.Put(s)
	}
}

func goodArgumentSaysSo(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	w.settle(s, false)
	s.life++
	w.settle(s, true)
}

func recycle[T any](p *arena.Pool[T], v *T) { p.Put(v) }

func badGenericCallee(w *world, a *arena.Arena) {
	s := w.sparks.Get()
	recycle(w.sparks, s)
	w.expire(s) // want `pooled memory after`
}

func goodOtherRow(w *world, a *arena.Arena) {
	h, _ := w.table.Insert(spark{})
	other, _ := w.table.Insert(spark{})
	s := w.table.Get(h)
	w.table.Remove(other)
	s.life++
	w.table.Remove(h)
	if s := w.table.Get(h); s != nil {
		s.life++
	}
}

func (w *world) kill(h arena.Handle[spark]) { w.table.Remove(h) }

func badCalleeRemoves(w *world, a *arena.Arena) {
	h, _ := w.table.Insert(spark{})
	s := w.table.Get(h)
	w.kill(h)
	s.life++ // want `uses a table's value after`
}

func badRemovedInLoop(w *world, a *arena.Arena) {
	w.table.Insert(spark{})
	for h, s := range w.table.All() {
		w.table.Remove(h)
		w.sum += s.heat // want `a table's value after`
	}
}

func goodRemovedInLoop(w *world, a *arena.Arena) {
	w.table.Insert(spark{})
	for h, s := range w.table.All() {
		w.sum += s.heat
		w.table.Remove(h)
	}
}
