package growth

// The append fills a stack buffer and calls nothing. All that allocates is the copy to the heap.
//
//hot:frame
func onlyTheMove(n int) {
	var s []int
	s = append(s, n)
	if debug(false) {
		s = append(s, n)
	}
	kept = s // want "^heap: a slice moves from the stack to the heap"
}

//go:noinline
func debug(on bool) bool { return on }

//hot:frame
func nothingToMove(n int, ints []int) {
	if cap(ints) >= 2 {
		ints = ints[:0]
		ints = append(ints, n)
		ints = append(ints, n)
	}
	kept = ints
}
