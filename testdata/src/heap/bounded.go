package heap

//hot:frame
func clampedMake(n int) (total int32) {
	s := make([]int32, min(n, 8))
	for i := range s {
		s[i] = int32(i)
		total += s[i/2]
	}
	return total
}

//hot:frame
func clampedTooHigh(n int) (total int32) {
	s := make([]int32, min(n, 9)) // want "^heap:"
	for i := range s {
		s[i] = int32(i)
		total += s[i/2]
	}
	return total
}

var (
	keptBytes []byte
	keptByte  *byte
)

//hot:frame
func clampedAndKept(n int) {
	keptBytes = make([]byte, min(n, 2)) // want "^heap:"
}

//hot:frame
func clampedElementKept(n int) {
	s := make([]byte, min(n, 2)) // want "^heap:"
	keptByte = &s[0]
}

type pair struct{ x, y float32 }

//hot:frame
func clampedStructs(n int) (total float32) {
	s := make([]pair, min(n, 4))
	for i := range s {
		s[i].x = float32(i)
		total += s[i/2].x
	}
	return total
}

//go:noinline
func sixthResult(b []byte) (_, _, _, _, _ byte, rest []byte) { return 0, 0, 0, 0, 0, b[1:] }

// The compiler follows an argument to the first five results only.
//
//hot:frame
func clampedAndReturnedLate(n int) int {
	s := make([]byte, min(n, 16)) // want "^heap:"
	_, _, _, _, _, rest := sixthResult(s)
	return len(rest)
}
