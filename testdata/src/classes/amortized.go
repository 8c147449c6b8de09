package classes

import (
	"strconv"
	"sync"
)

//hot:frame
func (w *world) appendToField(n int) {
	w.items = append(w.items, n) // want `^growth: .*\[amortized\]`
}

//hot:frame
func (w *world) refill(ints []int) {
	w.items = append(w.items[:0], ints...) // want `^growth: .*\[amortized\]`
}

//hot:frame
func (w *world) refillViaLocal(ints []int) {
	s := w.items[:0]
	for _, x := range ints {
		s = append(s, x) // want `^growth: .*\[amortized\]`
	}
	w.items = s
}

//hot:frame
func (w *world) insert(n int) {
	w.index[n] = n // want `^growth: .*\[amortized\]`
}

//hot:frame
func borrow() *world {
	return pool.Get().(*world) // want `^growth: .*\[amortized\]`
}

//go:noinline
func appendStored(dst []int, x int) []int {
	return append(dst, x) // want `^growth: .*\[amortized\]`
}

//hot:frame
func (w *world) parameterGoesBack(n int) { w.items = appendStored(w.items, n) }

//go:noinline
func appendDropped(dst []int, x int) []int {
	return append(dst, x) // want `^growth: .*slice \(hot`
}

//hot:frame
func (w *world) parameterIsDropped(n int) int { return len(appendDropped(w.items, n)) }

//hot:frame
func (w *world) frontCut(n int) {
	w.queue = append(w.queue[1:], n) // want `^growth: .*slice \(hot`
}

//hot:frame
func (w *world) resultGoesElsewhere(n int) {
	ints = append(w.items, n) // want `^growth: .*slice \(hot`
}

//hot:frame
func (w *world) restartedFromNil(n int) {
	w.scratch = nil
	w.scratch = append(w.scratch, n) // want `^growth: .*slice \(hot`
}

//hot:frame
func localSlice(ints []int) int {
	var s []int
	s = append(s, ints...) // want `^growth: .*slice \(hot`
	return len(s)
}

//hot:frame
func localMap(ints []int) int {
	m := map[int]int{}
	for i := range ints {
		m[i] = i // want `^growth: .*map \(hot`
	}
	return len(m)
}

//go:noinline
func add(w *world, x int) {
	w.items = append(w.items, x) // want `^growth: .*slice \(hot`
}

//hot:frame
func fieldOfLocal(n int) int { var local world; add(&local, n); return len(local.items) }

var bare sync.Pool

//hot:frame
func refillsBare(w *world) { bare.Put(w) } // want `^growth: .*\[amortized\]`

//hot:frame
func missIsNil() *world {
	v := bare.Get() // want `^growth: .*\[amortized\]`
	if v == nil {
		return new(world) // want `^heap: .*\[amortized\]`
	}
	return v.(*world)
}

//hot:frame
func missFailsAssertion() *world {
	w, ok := bare.Get().(*world) // want `^growth: .*\[amortized\]`
	if !ok {
		w = new(world) // want `^heap: .*\[amortized\]`
	}
	return w
}

//hot:frame
func (w *world) hitIsNoMiss() {
	if pool.Get() != nil { // want `^growth: .*\[amortized\]`
		w.last = new(int) // want `^heap: .* B \(hot`
	}
}

//go:noinline
func resizeStored(s []int, n int) []int {
	if cap(s) < n {
		s = make([]int, n) // want `^heap: .*\[amortized\]`
	}
	return s[:n]
}

//hot:frame
func (w *world) resizedGoesBack(n int) { w.items = resizeStored(w.items, n) }

//go:noinline
func resizeDropped(s []int, n int) []int {
	if cap(s) < n {
		s = make([]int, n) // want `^heap: .*slice \(hot`
	}
	return s[:n]
}

//hot:frame
func (w *world) resizedIsDropped(n int) int { return len(resizeDropped(w.items, n)) }

//hot:frame
func (w *world) resizedViaLocal(n int) {
	s := w.items
	if cap(s) < n {
		s = make([]int, n) // want `^heap: .*\[amortized\]`
	}
	w.items = s[:n]
}

//hot:frame
func quoteGoesBack() {
	line = strconv.AppendQuote(line[:0], "name") // want `^heap: .*\[amortized\]`
}
