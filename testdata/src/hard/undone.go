// Package hard holds ordinary programs that allocate in every frame, though a rule nearly excuses them.
package hard

import (
	"slices"
	"sync"
)

// Each root has types and variables of its own: what one undoes, it undoes for all.

var (
	kept []byte
	size = 100
)

var blink bool

//hot:frame steady
func toggled() {
	for range 2 {
		if blink {
			blink = false
			kept = make([]byte, size) // want "^heap:"
		} else {
			blink = true
		}
	}
}

var stale bool
var cleared []int

//hot:frame steady
func resetUnderFlag() {
	stale = true
	if stale {
		stale, cleared = false, nil
	}
	cleared = append(cleared, 1) // want "^growth:"
}

type unit struct{ orders []int }

func (u *unit) become(other *unit) { *u = *other }

var recruit, template unit

//hot:frame steady
func resetFromTemplate() {
	recruit.become(&template)
	recruit.orders = append(recruit.orders, 1) // want "^growth:"
}

var parent, child struct{ path []int }

//hot:frame steady
func grownFromAnother() {
	child.path = append(parent.path, 1) // want "^growth:"
}

var sometimes []int

//hot:frame steady
func keptOnOnePath() {
	grown := append(sometimes[:0], make([]int, size)...) // want "^growth:"
	if size < 0 {
		sometimes = grown
	}
}

var spares []*[8]int

//hot:frame steady
func sparesDropped() {
	var spare *[8]int
	if n := len(spares); n == 0 {
		spare = new([8]int) // want "^heap:"
	} else {
		spare, spares = spares[n-1], spares[:n-1]
	}
	spares = append(spares[:0:0], spare) // want "^growth:"
	spares = spares[:0]
}

var exact []int16

//hot:frame steady
func neverLargeEnough(size int) {
	if len(exact) <= size {
		exact = make([]int16, size) // want "^heap:"
	}
}

var (
	aimedAt []int32
	aim     = &aimedAt
)

//hot:frame steady
func resetThroughPointer() {
	aimedAt = append(aimedAt, 1) // want "^growth:"
	*aim = nil
}

var front, back = make([][]uint16, 1), make([][]uint16, 1)

//hot:frame steady
func clearedAfterSwap() {
	front[0] = append(front[0], 1) // want "^growth:"
	front, back = back, front
	clear(back)
}

type batch struct{ quads []int }

func (b *batch) flush()             { b.quads = nil }
func finish(f interface{ flush() }) { f.flush() }

var sprites batch

//hot:frame steady
func resetThroughInterface() {
	sprites.quads = append(sprites.quads, 1) // want "^growth:"
	finish(&sprites)
}

var trimmed []int

//hot:frame steady
func clipped() {
	trimmed = append(trimmed, 1, 2) // want "^growth:"
	trimmed = slices.Clip(trimmed[:1])
}

var cooldown int

//hot:frame steady
func countedDown() {
	if cooldown == 0 {
		kept = make([]byte, size) // want "^heap:"
		cooldown = 1
	}
	cooldown--
}

var once sync.Once

func build() {
	kept = make([]byte, size) // want "^heap:"
}

//hot:frame steady
func rearmed() {
	once = sync.Once{}
	once.Do(build)
}

var status error

//hot:frame steady
func errorMayBeNil() error {
	if size == 0 {
		return nil
	}
	kept = make([]byte, size) // want "^heap:"
	return status
}

var abandoned []int

//hot:frame steady
func resetBeforePanic() {
	defer func() { recover() }()
	abandoned = append(abandoned, 1) // want "^growth:"
	if size > 0 {
		abandoned = nil
		panic("over")
	}
}

var dirty bool

func rebuild() {
	kept = make([]byte, size) // want "^heap:"
	dirty = false
}

//hot:frame steady
func markedDirtyEachTime() {
	if !dirty {
		dirty = true
	}
	if dirty {
		rebuild()
	}
}

var glyphs = map[int][]byte{}

//hot:frame steady
func cacheIsFull() {
	if _, ok := glyphs[size]; !ok {
		kept = make([]byte, size) // want "^heap:"
		if len(glyphs) > size {
			glyphs[size] = kept
		}
	}
}

var rows = make([][]float32, 1)

//hot:frame steady
func rowStartedAnew() {
	rows = append(rows[:0], nil)
	rows[0] = append(rows[0], 1) // want "^growth:"
}

var busy bool

//hot:frame steady
func guardedAgainstReentry() {
	if busy {
		return
	}
	busy = true
	kept = make([]byte, size) // want "^heap:"
	busy = false
}

var tiles = map[int]*[8]int{}

//hot:frame steady
func cachedUnderAnotherKey(size int) {
	if _, ok := tiles[size]; !ok {
		tiles[size+1] = new([8]int) // want "^heap:"
	}
}

var ring, queued = make([]int64, 64), 16

//hot:frame steady
func shrunkAndGrown() {
	if queued*4 == len(ring) {
		ring = make([]int64, queued) // want "^heap:"
	}
	if queued == len(ring) {
		ring = make([]int64, queued*4) // want "^heap:"
	}
}

var fitted []uint32

func fit[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// Excused: amortized.
//
//hot:frame steady
func settlesInHelper() { fitted = fit(fitted, size) }

var trace func([]byte)

//hot:frame
func hookNeverSet() {
	if trace != nil {
		trace(make([]byte, size))
	}
}

type (
	trail  struct{ points []int }
	eraser trail
)

func (e *eraser) erase() { e.points = nil }

var smoke trail

//hot:frame steady
func resetThroughTwin() {
	smoke.points = append(smoke.points, 1) // want "^growth:"
	(*eraser)(&smoke).erase()
}

var drained []uint64

//hot:frame steady
func shortenedByCallee() {
	if len(drained) < 8 {
		drained = make([]uint64, 8) // want "^heap:"
	}
	drained = slices.Delete(drained, 0, 8)
}

var farClipped, farKept, nested, nestedClipped []int

func clip1(s []int) []int { return clip2(s) }
func clip2(s []int) []int { return clip3(s) }
func clip3(s []int) []int { return clip4(s) }
func clip4(s []int) []int { return clip5(s) }
func clip5(s []int) []int { return clip6(s) }
func clip6(s []int) []int { return s[:0:0] }

//hot:frame steady
func clippedFarDown() {
	farClipped = append(clip1(farClipped), 1) // want "^growth:"
}

func cut1(s []int) []int { return cut2(s) }
func cut2(s []int) []int { return cut3(s) }
func cut3(s []int) []int { return cut4(s) }
func cut4(s []int) []int { return cut5(s) }
func cut5(s []int) []int { return cut6(s) }
func cut6(s []int) []int { return s[:0] }

// Excused: amortized.
//
//hot:frame steady
func keptFarDown() { farKept = append(cut1(farKept), 1) }

func encodeList(s []int, depth int) []int {
	if depth == 0 {
		return s
	}
	return encodeItem(s, depth-1)
}

func encodeItem(s []int, depth int) []int { return append(encodeList(s, depth), depth) }

// Excused: amortized.
//
//hot:frame steady
func keptByRecursion() { nested = encodeList(nested[:0], size) }

func unwindList(s []int, depth int) []int {
	if depth > 0 {
		return unwindItem(s, depth-1)
	}
	return s[:0:0]
}

func unwindItem(s []int, depth int) []int { return unwindList(s, depth) }

//hot:frame steady
func clippedByRecursion() {
	nestedClipped = unwindList(nestedClipped, size)
	nestedClipped = append(unwindItem(nestedClipped, size), 1) // want "^growth:"
}
