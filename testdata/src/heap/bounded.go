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

//hot:frame
func clampedAndKept(n int) {
	w.ids = make([]int, min(n, 2)) // want "^heap:"
}

//hot:frame
func clampedElementKept(n int) {
	s := make([]int, min(n, 2)) // want "^heap:"
	keptInt = &s[0]
}

//hot:frame
func clampedArraySliced(n int) {
	s := make([][2]int, min(n, 2)) // want "^heap:"
	w.ids = s[0][:]
}
