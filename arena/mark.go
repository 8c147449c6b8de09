package arena

import "slices"

// rememberedRewinds bounds the memory spent on recognizing stale marks.
const rememberedRewinds = 64

// A Mark is a point in a frame that [Arena.Rewind] can return to.
type Mark struct {
	arena    *Arena
	frame    uint64
	serial   uint64
	bytes    uintptr
	cleanups int
}

// A markedPosition says where a region stood for the marks from serial on.
// Regions keep these because a Mark has no room for any number of types.
type markedPosition struct {
	serial uint64
	used   uintptr
}

// A markRange holds the serial numbers that one Rewind made stale.
type markRange struct {
	after, through uint64
}

// Mark returns the current point in the frame. Marks nest to any depth, take
// nothing from the arena, and need not be rewound to.
//
//hot:frame
func (a *Arena) Mark() Mark {
	a.marks++
	for _, r := range a.regions {
		r.mark(a.marks)
	}
	if Guarded {
		a.guard.mark(a.marks)
	}
	return Mark{a, a.frames, a.marks, a.bytes.used, len(a.cleanups)}
}

// Rewind runs the clean-ups deferred since m, then releases everything taken
// since m. Later marks become stale; m itself can be used again.
//
// It panics if m is from another arena or an earlier frame, or if a Rewind to
// an earlier mark has made it stale. That last check is certain only for the
// frame's latest 64 rewinds that passed over a mark.
//
//hot:frame
func (a *Arena) Rewind(m Mark) {
	a.checkMark(m)
	if len(a.cleanups) > m.cleanups {
		a.runCleanups(m.cleanups)
		a.checkMark(m) // a clean-up may itself have rewound or reset
	}
	a.bytePeaks.observe(a.bytes.used)
	a.bytes.used = m.bytes
	for _, r := range a.regions {
		r.rewind(m.serial)
	}
	if m.serial < a.marks {
		a.canceled.truncate(a.rangesBefore(m.serial))
		a.canceled.PushOverwrite(markRange{m.serial, a.marks})
	}
	if Guarded {
		a.guard.rewind(m.serial)
	}
}

func (a *Arena) checkMark(m Mark) {
	if m.arena != a {
		panic("arena: Rewind to a foreign mark: it was not made by this arena's Mark")
	}
	if m.frame != a.frames {
		panic("arena: Rewind to a stale mark: the arena has been Reset since")
	}
	n := a.rangesBefore(m.serial)
	if m.bytes > a.bytes.used || n > 0 && m.serial <= a.canceled.At(n-1).through {
		panic("arena: Rewind to a stale mark: the arena has been rewound to an earlier one since")
	}
}

// rangesBefore counts the canceled ranges that begin at or before serial.
// They are disjoint and in order, so only the last of those can hold it.
func (a *Arena) rangesBefore(serial uint64) int {
	n := a.canceled.Len()
	for n > 0 && a.canceled.At(n-1).after >= serial {
		n--
	}
	return n
}

func (r *region) lastMarked() uintptr {
	if len(r.marked) == 0 {
		return 0
	}
	return r.marked[len(r.marked)-1].used
}

// mark records a position only if it is new. Each record is then at least one
// value past the last, so a record for each reserved value is enough.
func (r *region) mark(serial uint64) {
	if r.used == r.lastMarked() {
		return
	}
	n := len(r.marked)
	if n == cap(r.marked) {
		r.spillMarked()
	}
	r.marked = r.marked[:n+1]
	r.marked[n] = markedPosition{serial, r.used}
}

//hot:cold -- reached only after the region has spilled
func (r *region) spillMarked() {
	r.marked = slices.Grow(r.marked, 1)
}

func (r *region) rewind(serial uint64) {
	n := len(r.marked)
	for n > 0 && r.marked[n-1].serial > serial {
		n--
	}
	r.marked = r.marked[:n]
	if position := r.lastMarked(); position < r.used {
		r.releaseTo(position)
	}
}
