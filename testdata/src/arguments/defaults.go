package arguments

var boxed any

type options struct{ trace bool }

//go:noinline
func step(o options) {
	if o.trace {
		kept = new(int) // want `^heap: .*via optionSet`
	}
}

//hot:frame
func optionsZero() { step(options{}) }

//hot:frame
func optionSet() { step(options{trace: true}) }

//go:noinline
func orFresh(buf []int) []int {
	if buf == nil {
		buf = make([]int, 8) // want `^heap: .*via bufferOmitted`
	}
	return buf
}

//hot:frame
func bufferGiven() int {
	var buf [8]int
	return orFresh(buf[:])[0]
}

//hot:frame
func bufferOmitted() int { return orFresh(nil)[0] }

//go:noinline
func sized(buf []int, n int) []int {
	if cap(buf) < n {
		buf = make([]int, n) // want `^heap: .*via bufferTooSmall`
	}
	return buf[:n]
}

//hot:frame
func bufferLargeEnough() int {
	var buf [8]int
	return sized(buf[:0], 8)[0]
}

//hot:frame
func bufferTooSmall() int {
	var buf [8]int
	return sized(buf[:0], 9)[0]
}

//go:noinline
func name(s string) {
	boxed = s // want `^box: .*via nameGiven`
}

//hot:frame
func nameEmpty() { name("") }

//hot:frame
func nameGiven() { name("a") }
