package boxing

//hot:frame
func argumentKept(n int) {
	keep(n) // want "^box:"
}

//hot:frame
func argumentRead(n int) bool { return isNil(n) }

//hot:frame
func largeArgumentRead(n int) bool {
	return isNil([200]int{n}) // want "^box:"
}

//hot:frame
func variadicRead(n int, text string) int { return count(n, text) }

//hot:frame
func variadicKept(n int) {
	keepFirst(n) // want "^box:"
}

//hot:frame
func argumentOnItsOwnLine(n int, p *vec) {
	keepFirst(
		p,
		n, // want "^box:"
	)
}

//hot:frame
func returnedError(n int) error {
	return code(n) // want "^box:"
}

//hot:frame
func returnedConstantError() error { return code(4000) }

//hot:frame
func sent(n int) {
	events <- n // want "^box:"
	<-events
}

//hot:frame
func lookedUp(n int) int { return table[n] }

//hot:frame
func compared(boxed any, v vec) bool { return boxed == v }

//hot:frame
func switchedOn(n int) bool {
	switch any(n).(type) {
	case int:
		return true
	}
	return false
}

type event struct {
	kind    int
	payload any
}

var last event

//hot:frame
func fieldOfLiteral(v vec) {
	last = event{
		kind:    1,
		payload: v, // want "^box:"
	}
}

//go:noinline
func pair() (int, vec) { return n, v }

//hot:frame
func tupleAssigned() {
	_, kept = pair() // want "^box:"
}

//hot:frame
func tupleReturned() (int, any) {
	return pair() // want "^box:"
}

//hot:frame
func rangeAssigned() {
	for _, kept = range []vec{v} { // want "^box:"
	}
}

//hot:frame
func devirtualized(v vec) float64 { var s shape = v; return s.area() }

//hot:frame
func addressOfLocal(n int) {
	local := n // want "^heap:"
	kept = &local
}
