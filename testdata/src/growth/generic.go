package growth

import (
	"unsafe"

	"github.com/zeroalloc/zeroalloc/arena"
)

//go:noinline
func assign[T any](p *T, v T) { *p = v }

func assignInLiteral[T any](p *T, v T) { func() { assign(p, v) }() }

// Its defer keeps the prover from reading it with its arguments.
func assignDeferred[T any](p *T, v T) { defer assign(p, v) }

func assignBoth(q *queue, full bool) {
	defer assignDeferred(&q.fixed[0], 1)
	if full {
		assignDeferred(&q.items, q.fixed[:])
	}
}

//hot:frame
func (q *queue) genericStoreOfAnotherType(n int) {
	if len(q.items) < cap(q.items) {
		assignInLiteral(&q.fixed[0], n)
		assignDeferred(&q.fixed[1], n)
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) genericStoreOfTheSlice(n int) {
	if q.items = q.fixed[:0]; len(q.items) < cap(q.items) {
		assignInLiteral(&q.items, q.fixed[:])
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) genericStoreInSecondInstance(n int) {
	if q.items = q.fixed[:0]; len(q.items) < cap(q.items) {
		assignBoth(q, n > 0)
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func genericStoreOfHeader(pun *punned) {
	if pun.items = pun.room[:0]; len(pun.items) < cap(pun.items) {
		assign(pun.header, sliceHeader{pun.header.data, 4, 4})
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

//go:noinline
func overwrite[T any](s []T, v ...T) { copy(s[1:], v) }

//hot:frame
func genericCopyToPunnedArgument(pun *punned) {
	if pun.items = pun.room[:0]; len(pun.items) < cap(pun.items) {
		overwrite(unsafe.Slice((*int)(unsafe.Pointer(&pun.items)), 3), 4)
		pun.items = append(pun.items, 1) // want "^growth:"
	}
}

const turnedOff = false

func (q *queue) clipIfTurnedOn() {
	if turnedOff {
		q.clip()
	}
}

func (q *queue) clipIfTurnedOff() {
	if !turnedOff {
		q.clip()
	}
}

//hot:frame
func (q *queue) writeThatIsTurnedOff(n int) {
	if len(q.items) < cap(q.items) {
		q.clipIfTurnedOn()
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) writeThatIsTurnedOn(n int) {
	if q.items = q.fixed[:0]; len(q.items) < cap(q.items) {
		q.clipIfTurnedOff()
		q.items = append(q.items, n) // want "^growth:"
	}
}

type (
	mob   struct{ name string }
	squad struct {
		members []int
		room    [2]int
	}
	level struct {
		frame  *arena.Arena
		mobs   *arena.Pool[mob]
		squads *arena.Table[squad]
		byName *arena.Map[string, mob]
		recent *arena.Ring[mob]
		sorted *arena.Heap[mob]
		log    []int
		room   [2]int
	}
)

var lvl = &level{
	frame:  arena.NewArena(256, arena.WithReserve[[]int](1)),
	mobs:   arena.NewPool[mob](2),
	squads: arena.NewTable[squad](2),
	byName: arena.NewMap[string, mob](2),
	recent: arena.NewRing[mob](2),
	sorted: arena.NewHeap(2, func(a, b mob) bool { return a.name < b.name }),
}

//hot:frame
func (lvl *level) containersOfAnotherType(text string) {
	if lvl.log = lvl.room[:0]; len(lvl.log) < cap(lvl.log) {
		lvl.mobs.Put(lvl.mobs.Get())
		m, _ := lvl.byName.Get(text)
		lvl.byName.Set(text, m)
		lvl.recent.PushOverwrite(m)
		lvl.sorted.Push(m)
		lvl.sorted.Pop()
		lvl.log = append(lvl.log, len(arena.Sprintf(lvl.frame, "%s", text)))
	}
	lvl.frame.Reset()
}

//hot:frame
func (lvl *level) guardInAnElement() {
	defer lvl.frame.Reset()
	h, _ := lvl.squads.Insert(squad{})
	s := lvl.squads.Get(h)
	if s.members = s.room[:0]; len(s.members) < cap(s.members) {
		s.members = append(s.members, *arena.New[int](lvl.frame))
	}
	lvl.squads.Remove(h)
}

var lists = make([][]int, 1)

//hot:frame
func (lvl *level) pushOverTheGuardedSlice() {
	defer lvl.frame.Reset()
	if lists[0] = lvl.room[:0]; len(lists[0]) < cap(lists[0]) {
		arena.Push(lvl.frame, lists[:0], lvl.room[:])
		lists[0] = append(lists[0], 1) // want "^growth:"
	}
}

//hot:frame
func (lvl *level) countChangedByGet(ints []int) {
	before := lvl.mobs.Len()
	a, b := lvl.mobs.Get(), lvl.mobs.Get()
	lvl.log = append(lvl.room[:0:1], ints[:lvl.mobs.Len()-before]...) // want "^growth:"
	lvl.mobs.Put(a)
	lvl.mobs.Put(b)
}

//hot:frame
func (lvl *level) countChangedByNew(ints []int) {
	defer lvl.frame.Reset()
	before := lvl.frame.Stats().Used
	arena.New[int64](lvl.frame)
	lvl.log = append(lvl.room[:0], ints[:lvl.frame.Stats().Used-before]...) // want "^growth:"
}
