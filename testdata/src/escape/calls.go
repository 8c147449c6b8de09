package escape

import (
	"iter"
	"strings"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/testdata/src/escape/keeper"
)

func (n *node) set(cells []int) { n.cells = cells }

//hot:frame
func goodSetterOnLocal(w *world, a *arena.Arena) {
	var n node
	n.set(cells(a))
	w.node.set(w.cells)
}

func (n *node) hold(cells []int) {
	n.cells = cells // want `keeps arena memory`
}

//hot:frame
func badMethodValue(w *world, a *arena.Arena) {
	hold := w.node.hold
	hold(cells(a))
}

func split(mine, theirs []int) ([]int, []int) { return theirs, mine }

//hot:frame
func goodSecondResult(w *world, a *arena.Arena) { w.cells, _ = split(cells(a), w.cells) }

func (w *world) slot(i int) *node { return &w.nodes[i] }

//hot:frame
func badThroughGetter(w *world, a *arena.Arena) {
	w.slot(1).cells = cells(a) // want `keeps arena memory`
}

func (w *world) descend(cells []int, depth int) {
	if depth > 0 {
		w.descend(cells, depth-1)
		return
	}
	w.cells = cells // want `keeps arena memory`
}

//hot:frame
func badRecursion(w *world, a *arena.Arena) { w.descend(cells(a), 3) }

//hot:frame
func badDeferredStore(w *world, a *arena.Arena) {
	var last []int
	defer func() {
		w.cells = last // want `keeps arena memory`
	}()
	last = cells(a)
}

func with(cells []int, f func([]int)) { f(cells) }

//hot:frame
func goodCallbackPerCall(w *world, a *arena.Arena) {
	with(cells(a), func(cells []int) { w.sum += cells[0] })
	with(w.cells, func(cells []int) { w.node.cells = cells })
}

//hot:frame
func goodFuncField(w *world, a *arena.Arena) { w.read(cells(a)) }

func counter(it *item) func() int { return func() int { return it.cost } }

//hot:frame
func badReturnedClosure(w *world, a *arena.Arena) {
	w.hook = counter(arena.New[item](a)) // want `keeps arena memory`
}

func each(items []item) iter.Seq[*item] {
	return func(yield func(*item) bool) {
		for i := range items {
			if !yield(&items[i]) {
				return
			}
		}
	}
}

//hot:frame
func badIterator(w *world, a *arena.Arena) {
	for it := range each(arena.MakeSlice[item](a, 2, 2)) {
		w.item = it // want `keeps arena memory`
	}
}

type sink interface{ accept([]int) }

type adder struct{ sum int }

func (s *adder) accept(cells []int) { s.sum += cells[0] }

type hoarder struct{ to *world }

func (s hoarder) accept(cells []int) {
	s.to.cells = cells // want `keeps arena memory`
}

type wrapped struct{ *hoarder }

//hot:frame
func badPromotedMethod(w *world, a *arena.Arena) {
	var s sink = wrapped{&hoarder{w}}
	s.accept(cells(a))
}

//hot:frame
func goodInterfaceField(w *world, a *arena.Arena) { w.reader.accept(cells(a)) }

type stasher struct{ to *world }

func (s stasher) accept(cells []int) { s.to.cells = cells }

func feed[S sink](s S, cells []int) { s.accept(cells) }

//hot:frame
func goodTypeArgument(w *world, a *arena.Arena) {
	feed(new(adder), cells(a))
	feed(stasher{w}, w.cells)
}

func boxed[T any](v T) any { return v }

//hot:frame
func badGenericBox(w *world, a *arena.Arena) {
	w.item = boxed(arena.New[item](a)).(*item) // want `keeps arena memory`
}

func (w *world) remember(all ...*item) {
	w.item = all[len(all)-1] // want `keeps arena memory`
}

//hot:frame
func badVariadic(w *world, a *arena.Arena) { w.remember(w.item, arena.New[item](a)) }

//hot:frame
func badOtherPackage(w *world, a *arena.Arena) {
	w.log.Keep(text(a)) // want `keeps arena memory taken at \S+ past the frame, at keeper.go:\d+`
}

//hot:frame
func goodOtherPackage(w *world, a *arena.Arena) {
	w.log.Copy(text(a))
	keeper.Fresh().Cells = cells(a)
}

//hot:frame
func badResultOfOtherPackage(w *world, a *arena.Arena) {
	keeper.Shared().Cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badFilledByOtherPackage(w *world, a *arena.Arena) {
	var n *keeper.Node
	keeper.Find(&n)
	n.Cells = cells(a) // want `keeps arena memory`
}

//hot:cold -- a level outlasts many frames
func (w *world) load() { w.cells = cells(w.level) }

//hot:frame
func goodColdLoad(w *world, a *arena.Arena) { w.load() }

//hot:cold -- only after a crash
func (w *world) dump(name string) {
	w.name = name // want `keeps arena memory`
}

//hot:frame
func badColdKeeper(w *world, a *arena.Arena) { w.dump(text(a)) }

var dropped *item

func drop(it *item) {
	dropped = it // want `keeps arena memory`
}

//hot:frame
func badCleanUp(w *world, a *arena.Arena) { arena.Defer(a, drop, arena.New[item](a)) }

func (w *world) rename(name string, mustCopy bool) {
	if mustCopy {
		name = strings.Clone(name)
	}
	w.name = name
}

//hot:frame
func goodConstantFlag(w *world, a *arena.Arena) {
	w.rename(text(a), true)
	w.rename("default", false)
}

type source interface{ supply() []int }

type supplier struct{ a *arena.Arena }

func (s supplier) supply() []int { return cells(s.a) }

func (w *world) currentSource() source { return w.source }

//hot:frame
func badSuppliedThroughGetter(w *world, a *arena.Arena) {
	w.cells = w.currentSource().supply() // want `keeps arena memory`
}

func collect(a *arena.Arena, found []*item) []*item { return append(found, arena.New[item](a)) }

//hot:frame
func goodNilList(w *world, a *arena.Arena) { w.sum += len(collect(a, nil)) }
