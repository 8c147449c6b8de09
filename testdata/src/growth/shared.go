package growth

//go:noinline
func mark(m map[int]bool, k int) { m[k] = true }

func markFour(m map[int]bool, k int) {
	mark(m, k)
	mark(m, k+1)
	mark(m, k+2)
	m[k+3] = true
}

//hot:frame
func filledByCallees(n int) int {
	m := map[int]bool{}
	markFour(m, n)
	markFour(m, 2*n)
	return len(m)
}

func markTwo(m map[int]bool, k int) {
	m[k], m[k+1] = true, true // want "^growth:"
}

//hot:frame
func overfilledByCallee(n int) int {
	m := map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true, 7: true}
	markTwo(m, n)
	return len(m)
}

func markOne(m map[int]bool, k int) {
	m[k] = true // want "^growth:"
}

//hot:frame
func filledByCalleeInLoop(n int) int {
	m := map[int]bool{}
	for k := range n {
		markOne(m, k)
	}
	return len(m)
}

//hot:frame
func returnedWithinCapacity(ints []int) []int {
	ints = ints[:0]
	for k := range cap(ints) {
		ints = append(ints, k)
	}
	for len(ints) < cap(ints) {
		ints = append(ints, 0)
	}
	return ints
}

//hot:frame
func returnedPastCapacity(ints []int) []int {
	ints = ints[:0]
	for k := range cap(ints) + 1 {
		ints = append(ints, k) // want "^growth:"
	}
	return ints
}
