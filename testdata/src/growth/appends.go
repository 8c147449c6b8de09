package growth

//hot:frame
func (q *queue) plain(n int) {
	q.items = append(q.items, n) // want `^growth: .*append\(q.items, n\)`
}

//hot:frame
func (q *queue) refilled(ints []int) {
	q.items = append(q.items[:0], ints...) // want "^growth:"
}

//hot:frame
func toNil(ints []int) int {
	var all []int
	for _, x := range ints {
		all = append(all, x) // want "^growth:"
	}
	return sum(all)
}

//hot:frame
func fewToNil(n int) int { var all []int; all = append(all, n); all = append(all, n); return sum(all) }

// The slice starts on the stack and is moved at the return, which is the append's doing.
//
//hot:frame
func movedAtReturn(ints []int) []int {
	var all []int
	for _, x := range ints {
		all = append(all, x) // want "^growth:"
	}
	return all
}

//hot:frame
func nothingAppended(ints []int) []int { return append(ints, ints[:0]...) }

//hot:frame
func extendedByMake(ints []int, n int) []int {
	return append(ints, make([]int, n)...) // want "^growth:"
}

//hot:frame
func clipped(ints []int) []int {
	return append(ints[:2:2], 1) // want "^growth:"
}

//hot:frame
func zeroSize(n int) int {
	var marks []struct{}
	for range n {
		marks = append(marks, struct{}{})
	}
	return len(marks)
}

//hot:frame
func deleted(ints []int, i int) []int { return append(ints[:i], ints[i+1:]...) }

//hot:frame
func inserted(ints []int, i int) []int {
	return append(ints[:i+1], ints[i:]...) // want "^growth:"
}

//hot:frame
func poppedThenPushed(ints []int) []int { return append(ints[:len(ints)-1], 7) }

//hot:frame
func shiftedThenPushed(ints []int) []int {
	return append(ints[1:], 7) // want "^growth:"
}

//hot:frame
func compacted(ints []int, i int) []int { return append(ints[:0], ints[i:]...) }

//hot:frame
func filtered(ints []int) []int {
	out := ints[:0]
	for _, x := range ints {
		if x < 0 {
			continue
		}
		out = append(out, x)
	}
	return out
}

//hot:frame
func (q *queue) filteredField() {
	live := q.items[:0]
	for i := range q.items {
		if q.items[i] > 0 {
			live = append(live, q.items[i])
		}
	}
	clear(q.items[len(live):])
	q.items = live
}

//hot:frame
func (q *queue) filteredIntoField() {
	old := q.items
	q.items = q.items[:0]
	for _, x := range old {
		if x > 0 {
			q.items = append(q.items, x)
		}
	}
}

//hot:frame
func filteredTwicePerElement(ints []int) []int {
	out := ints[:0]
	for _, x := range ints {
		out = append(out, x, x) // want "^growth:"
	}
	return out
}

//hot:frame
func (q *queue) filteredFromAnother(ints []int) {
	out := q.items[:0]
	for _, x := range ints {
		out = append(out, x) // want "^growth:"
	}
	q.items = out
}

//hot:frame
func deletedInLoop(ints []int) []int {
	for i := len(ints) - 1; i >= 0; i-- {
		if ints[i] < 0 {
			ints = append(ints[:i], ints[i+1:]...)
		}
	}
	return ints
}
