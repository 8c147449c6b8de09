package escape

import (
	"strings"
	"unsafe"

	"github.com/zeroalloc/zeroalloc/arena"
)

//hot:frame
func badSubslice(w *world, a *arena.Arena) {
	w.cells = cells(a)[1:] // want `w.cells = cells\(a\)\[1:\] keeps arena memory taken at world.go:\d+ past the frame \(hot via badSubslice\)`
}

//hot:frame
func badOneBranch(w *world, a *arena.Arena) {
	chosen := w.item
	if w.sum == 0 {
		chosen, _ = arena.TryNew[item](a)
	}
	w.item = chosen // want `keeps arena memory`
}

//hot:frame
func goodOtherField(w *world, a *arena.Arena) {
	l := label{text: text(a), owner: w.item}
	w.items[0] = l.owner
	boxed := arena.New[label](a)
	*boxed = l
	w.item = boxed.owner
}

//hot:frame
func badCopiedStruct(w *world, a *arena.Arena) {
	boxed := arena.New[label](a)
	boxed.text = text(a)
	w.label = *boxed // want `keeps arena memory`
}

//hot:frame
func goodReplacedField(w *world, a *arena.Arena) {
	var l label
	l.text = text(a)
	l.text = strings.Clone(l.text)
	w.label = l
}

//hot:frame
func badFieldReplacedOnOnePath(w *world, a *arena.Arena) {
	var l label
	l.text = text(a)
	if w.sum > 0 {
		l.text = strings.Clone(l.text)
	}
	w.label = l // want `keeps arena memory`
}

//hot:frame
func badCopiedPointers(w *world, a *arena.Arena) {
	found := arena.Push(a, nil, arena.New[item](a))
	copy(w.items, found) // want `keeps arena memory`
}

//hot:frame
func badAppendedPointer(w *world, a *arena.Arena) {
	w.items = append(w.items, arena.New[item](a)) // want `keeps arena memory`
}

//hot:frame
func badPushedOnLasting(w *world, a *arena.Arena) {
	w.cells = arena.Push(a, w.cells[:0:0], 1) // want `keeps arena memory`
}

//hot:frame
func badMapValue(w *world, a *arena.Arena) {
	w.byName["new"] = arena.New[item](a) // want `keeps arena memory`
}

//hot:frame
func goodLocalMap(w *world, a *arena.Arena) {
	seen := map[string]*item{text(a): w.item}
	for _, it := range seen {
		w.items[0] = it
	}
}

//hot:frame
func badKeyOfLocalMap(w *world, a *arena.Arena) {
	for name := range map[string]bool{text(a): true} {
		w.name = name // want `keeps arena memory`
	}
}

//hot:frame
func badTypeSwitch(w *world, a *arena.Arena) {
	for _, v := range []any{w.item, text(a)} {
		switch v := v.(type) {
		case *item:
			w.items[0] = v
		case string:
			w.name = v // want `keeps arena memory`
		}
	}
}

//hot:frame
func goodConcatenation(w *world, a *arena.Arena) { w.name = text(a) + "!" }

//hot:frame
func badConcatenationWithEmpty(w *world, a *arena.Arena) {
	w.name = w.label.text + text(a) // want `keeps arena memory`
}

//hot:frame
func badUnsafeString(w *world, a *arena.Arena) {
	raw := arena.MakeSlice[byte](a, 32, 32)
	w.name = unsafe.String(&raw[0], len(raw)) // want `keeps arena memory`
}

//hot:frame
func badArrayPointer(w *world, a *arena.Arena) {
	w.value = (*[3]int)(cells(a)) // want `keeps arena memory`
}

//hot:frame
func goodArrayCopy(w *world, a *arena.Arena) { w.value = [3]int(cells(a)) }

//hot:frame
func badFilledThenKept(w *world, a *arena.Arena) {
	n := &node{cells: cells(a)}
	w.node = &node{next: n} // want `keeps arena memory`
}

//hot:frame
func badKeptThenFilled(w *world, a *arena.Arena) {
	n := new(node)
	w.node = n
	n.cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badThroughArenaNode(w *world, a *arena.Arena) {
	n := arena.New[node](a)
	n.next = w.node
	n.next.cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badOtherArena(w *world, a *arena.Arena) {
	n := arena.New[node](w.level)
	n.cells = cells(w.frame) // want `stores arena memory taken at \S+ in another arena`
	w.anchor = n
}

//hot:frame
func goodSameArena(w *world, a *arena.Arena) {
	n := arena.New[node](w.frame)
	n.cells = cells(w.frame)
}

//hot:frame
func badPooledObject(w *world, a *arena.Arena) {
	w.pool.Get().cells = cells(a) // want `keeps arena memory`
}

//hot:frame
func badRing(w *world, a *arena.Arena) {
	w.ring.Push(label{text: text(a)}) // want `in a ring, which outlives the frame`
}

//hot:frame
func badSelect(w *world, a *arena.Arena) {
	select {
	case w.queue <- arena.New[item](a): // want `on a channel`
	default:
	}
}

//hot:frame
func badGoroutine(w *world, a *arena.Arena) {
	mine := cells(a)
	go func() { // want `to a goroutine`
		<-w.release
		w.sum += mine[0]
	}()
}

//hot:frame
func goodForkAndJoin(w *world, a *arena.Arena) {
	mine := cells(a)
	go w.total(mine) //hot:allow escape -- the frame waits for it
	<-w.release
}

func (w *world) total(cells []int) {
	w.sum += cells[0]
	w.release <- struct{}{}
}

//hot:frame
func goodScratch(w *world, a *arena.Arena) {
	w.order = cells(a)
	w.visible = append(w.visible[:0], arena.New[item](a))
	w.sum += w.order[0] + w.visible[0].cost
}

//hot:frame
func badScratchElement(w *world, a *arena.Arena) {
	w.visible = append(w.visible[:0], arena.New[item](a))
	w.item = w.visible[0] // want `keeps arena memory`
}
