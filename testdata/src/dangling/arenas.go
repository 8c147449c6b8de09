package dangling

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/arena"
)

func badFromHelper(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	w.sum += mine[0] // want `mine\[0\] uses arena memory after a.Reset\(\) at arenas.go:\d+`
}

func size(cells []int) int { return len(cells) }

func goodLengthAndNil(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	if moved := mine; moved != nil {
		w.sum += len(mine) + cap(moved) + size(mine)
	}
}

func badPassedToReader(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	w.sum += first(mine) // want `first\(mine\) passes on arena memory after`
}

func badPassedToLibrary(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	slices.Sort(mine) // want `arena memory after`
}

func badRange(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	for _, c := range mine { // want `arena memory after`
		w.sum += c
	}
}

func badComparedString(w *world, a *arena.Arena) {
	name := strings.TrimSpace(arena.Concat(a, " a", "b"))
	a.Reset()
	w.no = name == "ab" // want `arena memory after`
}

func goodClones(w *world, a *arena.Arena) {
	name, numbers := strings.Clone(arena.Concat(a, "a", "b")), slices.Clone(cells(a))
	raw := bytes.Clone(arena.MakeSlice[byte](a, 4, 4))
	a.Reset()
	w.sum += int(name[0]) + numbers[0] + int(raw[0])
}

type view struct{ mine, theirs []int }

func badInStruct(w *world, a *arena.Arena) {
	v := view{mine: cells(a), theirs: []int{1}}
	a.Reset()
	w.sum += v.theirs[0]
	w.sum += v.mine[0] // want `arena memory after`
}

func (v *view) fill(a *arena.Arena) { v.mine = cells(a) }

func badFilledByCallee(w *world, a *arena.Arena) {
	var v view
	v.fill(a)
	a.Reset()
	w.sum += v.mine[0] // want `arena memory after`
}

func goodRefilledByCallee(w *world, a *arena.Arena) {
	var v view
	v.fill(a)
	a.Reset()
	v.fill(a)
	w.sum += v.mine[0]
}

func newView(a *arena.Arena) *view { return &view{mine: cells(a)} }

func badInReturnedStruct(w *world, a *arena.Arena) {
	v := newView(a)
	a.Reset()
	w.sum += v.mine[0] // want `arena memory after`
}

func badInList(w *world, a *arena.Arena) {
	var all []*spark
	for range 2 {
		all = append(all, arena.New[spark](a))
	}
	a.Reset()
	for _, s := range all {
		w.sum += s.life // want `arena memory after`
	}
}

func goodListRefilled(w *world, a *arena.Arena) {
	var all []*spark
	for range 2 {
		all = append(all[:0], arena.New[spark](a))
		for _, s := range all {
			w.sum += s.life
		}
		a.Reset()
	}
}

func goodHeapPointerFromList(w *world, a *arena.Arena) {
	kept := arena.Push(a, nil, new(spark))[0]
	a.Reset()
	w.sum += kept.life
}

func badInInterface(w *world, a *arena.Arena) {
	var v any = arena.New[spark](a)
	a.Reset()
	w.sum += v.(*spark).life // want `arena memory after`
}

func badInClosure(w *world, a *arena.Arena) {
	mine := cells(a)
	read := func() int {
		return mine[0] // want `arena memory after`
	}
	a.Reset()
	w.sum += read()
}

func badResetByClosure(w *world, a *arena.Arena) {
	mine, end := cells(a), a.Reset
	func() { end() }()
	w.sum += mine[0] // want `arena memory after`
}

func badResetByInterface(w *world, a *arena.Arena) {
	mine := cells(w.ui)
	w.ender.end()
	w.sum += mine[0] // want `arena memory after`
}

func resetThenRead(a *arena.Arena, cells []int) int {
	a.Reset()
	return cells[0] // want `arena memory after`
}

func badCalleeResetsAndReads(w *world, a *arena.Arena) { w.sum += resetThenRead(a, cells(a)) }

func readThenReset(a *arena.Arena, cells []int) int {
	defer a.Reset()
	return cells[0]
}

func goodCalleeReadsAndResets(w *world, a *arena.Arena) { w.sum += readThenReset(a, cells(a)) }

func goodCalleeResetsTheOther(w *world, a *arena.Arena) {
	mine := cells(w.frame)
	w.sum += readThenReset(w.temp, cells(w.temp)) + mine[0]
}

func renew(a *arena.Arena) []int {
	a.Reset()
	return cells(a)
}

func goodTakenAfterCalleeReset(w *world, a *arena.Arena) { w.sum += renew(a)[0] }

func (w *world) swap() { w.frame, w.temp = w.temp, w.frame }

func goodSwappedArenas(w *world, a *arena.Arena) {
	mine := cells(w.frame)
	w.swap()
	w.frame.Reset()
	w.sum += mine[0]
}

func (w *world) scratch() *arena.Arena { return w.temp }

func badArenaFromGetter(w *world, a *arena.Arena) {
	mine := cells(w.scratch())
	w.temp.Reset()
	w.sum += mine[0] // want `arena memory after`
}

func goodOppositeConditions(w *world, a *arena.Arena) {
	mine, isFull := cells(a), w.sum > 2
	if isFull {
		a.Reset()
	}
	if !isFull {
		w.sum += mine[0]
	}
}

func badOppositeConditionsInLoop(w *world, a *arena.Arena) {
	mine := cells(a)
	for i := range 2 {
		if i%2 == 0 {
			a.Reset()
		} else {
			w.sum += mine[0] // want `arena memory after`
		}
	}
}

func goodRetakenOnTheBranch(w *world, a *arena.Arena) {
	mine := cells(a)
	if w.yes {
		a.Reset()
		mine = cells(a)
	}
	w.sum += mine[0]
}

func badDeferOrder(w *world, a *arena.Arena) {
	mine := cells(a)
	defer func() {
		w.sum += mine[0] // want `arena memory after`
	}()
	defer a.Reset()
}

func goodDeferOrder(w *world, a *arena.Arena) {
	mine := cells(a)
	defer a.Reset()
	defer func() { w.sum += mine[0] }()
}

func sorted(a *arena.Arena) (out []int) {
	defer a.Rewind(a.Mark())
	out = cells(a)
	return // want `return returns arena memory after`
}

func badNamedResult(w *world, a *arena.Arena) { w.sum += sorted(a)[0] }

func goodMarkInLoop(w *world, a *arena.Arena) {
	var last []int
	for range 3 {
		mine := cells(a)
		m := a.Mark()
		mine[0] = cells(a)[1]
		a.Rewind(m)
		if last != nil {
			w.sum += last[0] + mine[0]
		}
		last = mine
	}
}

func badOuterMark(w *world, a *arena.Arena) {
	outer := a.Mark()
	mine := cells(a)
	a.Rewind(a.Mark())
	w.sum += mine[0]
	a.Rewind(outer)
	w.sum += mine[1] // want `arena memory after a.Rewind\(outer\)`
}

func (w *world) begin() { w.mark = w.frame.Mark() }

func (w *world) finish() { w.frame.Rewind(w.mark) }

func badMarkInField(w *world, a *arena.Arena) {
	before := cells(w.frame)
	w.begin()
	after := cells(w.frame)
	w.finish()
	w.sum += before[0]
	w.sum += after[0] // want `arena memory after`
}

func scoped(a *arena.Arena, body func()) {
	m := a.Mark()
	body()
	a.Rewind(m)
}

func badOutOfScope(w *world, a *arena.Arena) {
	var inner []int
	outer := cells(a)
	scoped(a, func() { inner = cells(a) })
	w.sum += outer[0]
	w.sum += inner[0] // want `arena memory after`
}

func badPushAfterReset(w *world, a *arena.Arena) {
	mine := cells(a)
	a.Reset()
	w.sum += len(arena.Push(a, mine, 1)) // want `arena memory after`
}

func goodOneTurn(w *world, a *arena.Arena) {
	mine := cells(w.turns.Next())
	w.turns.Next()
	w.sum += mine[0]
}

func badTwoTurns(w *world, a *arena.Arena) {
	mine := cells(w.turns.Current())
	w.turns.Next()
	w.turns.Next()
	w.sum += mine[0] // want `arena memory after w.turns.Next\(\)`
}

func badPrinted(w *world, a *arena.Arena) {
	name := arena.Concat(a, "a", "b")
	a.Reset()
	w.sum += len(fmt.Sprint(w.sum, name)) // want `arena memory after`
}

func batches(a *arena.Arena) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for more := true; more; {
			m := a.Mark()
			more = yield(cells(a))
			a.Rewind(m)
		}
	}
}

func goodInsideIterator(w *world, a *arena.Arena) {
	total := cells(a)
	for batch := range batches(a) {
		if total[0] += batch[0]; total[0] > 9 {
			break
		}
	}
}

func badKeptFromIterator(w *world, a *arena.Arena) {
	var last []int
	for batch := range batches(a) {
		last = batch
		break
	}
	w.sum += last[0] // want `arena memory after`
}

func refill(a *arena.Arena, out []*spark) (heat int) {
	for i := range out {
		out[i] = arena.New[spark](a)
	}
	for _, s := range out {
		heat += s.heat
	}
	return heat
}

func goodListRefilledByCallee(w *world, a *arena.Arena) {
	out := make([]*spark, 2)
	for range 2 {
		w.sum += refill(a, out)
		a.Reset()
	}
}
