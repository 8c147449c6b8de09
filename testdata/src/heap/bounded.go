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
