package lib

//go:noinline
func Unreadable(s []int) []int {
	{
	}
	if cap(s)-len(s) >= 2 {
		s = append(s, 0, 0)
	}
	return s
}

//go:noinline
func Readable(s []int) []int {
	if cap(s)-len(s) >= 2 {
		s = append(s, 0, 0)
	}
	return s
}
