// Package iterators holds loops over functions.
package iterators

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

var (
	kept *int
	n    = 3
	ints = []int{3, 1, 2}
	ages = map[string]int{"a": 1}
	line = "give sword 3"
)

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func evens(all iter.Seq[int]) iter.Seq[int] {
	return func(yield func(int) bool) {
		for x := range all {
			if x%2 == 0 && !yield(x) {
				return
			}
		}
	}
}

//hot:frame
func inlined(n int) (sum int) {
	for i := range upTo(n) {
		sum += i
	}
	return sum
}

//hot:frame
func composed(n int) (sum int) {
	for i := range evens(upTo(n)) {
		sum += i
	}
	return sum
}

type list struct{ items []int }

//go:noinline
func (l *list) each(yield func(int) bool) {
	for _, x := range l.items {
		if !yield(x) {
			return
		}
	}
}

var l = &list{ints}

//hot:frame
func (l *list) pushMethod() (sum int) {
	for x := range l.each {
		sum += x
	}
	return sum
}

//hot:frame
func (l *list) pushMethodBodyAllocates() {
	for range l.each {
		kept = new(int) // want `^heap: .*via list.pushMethodBodyAllocates`
	}
}

func snapshot(yield func(int) bool) {
	for _, x := range slices.Clone(ints) { // want "^growth:"
		if !yield(x) {
			return
		}
	}
}

//hot:frame
func iteratorAllocates() (sum int) {
	for x := range snapshot {
		sum += x
	}
	return sum
}

//go:noinline
func opaque(n int) iter.Seq[int] {
	return func(yield func(int) bool) { yield(n) } // want "^closure:"
}

//hot:frame
func notInlined(n int) int {
	sum := 0                   // want "^closure:"
	for x := range opaque(n) { // want "^closure:"
		sum += x
	}
	return sum
}

var stored = slices.Values(ints)

//hot:frame
func calledWithPlainFunction() { stored(positive) }

func positive(x int) bool { return x > 0 }

//hot:frame
func overSlices(ints []int) (sum int) {
	for i, x := range slices.Backward(ints) {
		sum += i * x
	}
	for c := range slices.Chunk(ints, 2) {
		sum += c[0]
	}
	return sum
}

//hot:frame
func overMaps(ages map[string]int) (sum int) {
	for k := range maps.Keys(ages) {
		sum += len(k)
	}
	for _, age := range maps.All(ages) {
		sum += age
	}
	return sum
}

//hot:frame
func overFields(line string) (sum int) {
	for f := range strings.FieldsSeq(line) {
		sum += len(f)
	}
	return sum
}

//hot:frame
func overParts(line string) (sum int) {
	for f := range strings.SplitSeq(line, " ") {
		sum += len(f)
	}
	return sum
}

//hot:frame
func overLines(line string) (sum int) {
	for f := range strings.Lines(line) {
		sum += len(f)
	}
	return sum
}

// Unmeasured: what next allocates is on the stack of the coroutine.
//
//hot:frame
func pulled() {
	next, _ := iter.Pull(boxes) // want "^closure:"
	next()                      // want "^closure:"
}

func boxes(yield func(*int) bool) {
	for yield(kept) {
	}
}
