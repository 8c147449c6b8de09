package heap

//hot:frame
func makeConstant(small int) int { s := make([]int, 64); s[small] = 1; return s[3] }

//hot:frame
func makeVariable(n int) int {
	s := make([]int, n) // want "^heap:"
	return len(s)
}

//hot:frame
func makeVariableCapacity(n int) int {
	s := make([]int, 0, n) // want "^heap:"
	return cap(s)
}

//hot:frame
func makeVariableLength(small int) int { s := make([]int, small, 64); return s[1] }

//hot:frame
func makeAtStackLimit(n int) byte { s := make([]byte, 64<<10); return s[n] }

//hot:frame
func makeOverStackLimit(n int) byte {
	s := make([]byte, 64<<10+1) // want "^heap:"
	return s[n]
}

//hot:frame
func arrayAtStackLimit(n int) byte { var a [128 << 10]byte; a[n] = 1; return a[n/2] }

//hot:frame
func arrayOverStackLimit(n int) byte {
	var a [128<<10 + 1]byte // want "^heap:"
	a[n] = 1
	return a[n/2]
}

//hot:frame
func makeAndCopy(ints []int) int {
	s := make([]int, len(ints)) // want "^heap:"
	copy(s, ints)
	return s[0]
}

//hot:frame
func mapWithLargeHint(n int) int {
	m := make(map[int]int, 100) // want "^heap:"
	return m[n]
}

//hot:frame
func mapWithVariableHint(n int) int {
	m := make(map[int]int, n) // want "^heap:"
	return m[n]
}

//hot:frame
func mapWithSmallHint(n int) int { m := make(map[int]int, 8); return m[n] }

//hot:frame
func localChannel() int {
	c := make(chan int, 1) // want "^heap:"
	c <- 1
	return <-c
}

//hot:frame
func sliceToArray(ints []int) [4]int { return [4]int(ints) }
