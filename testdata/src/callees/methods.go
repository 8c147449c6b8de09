package callees

type base struct{ last *node }

func (b *base) spawn() {
	b.last = &node{} // want "^heap:"
}

func (b *base) think() { b.last = &node{} }

type enemy struct{ base }

func (e *enemy) think() { e.last = nil }

var e = &enemy{}

//hot:frame
func promoted(e *enemy) { e.spawn() }

//hot:frame
func shadowed(e *enemy) { e.think() }

type level struct{ tiles [200 << 10]byte }

func (l level) corner() byte { return l.tiles[0] }

type cornered interface{ corner() byte }

var current cornered = &level{}

// The copy for the value receiver is made in a wrapper that has no source.
//
//hot:frame
func hugeValueReceiver() byte {
	return current.corner() // want "^heap:"
}

//go:noinline
func total(xs ...int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

var keptInts []int

//go:noinline
func retain(xs ...int) { keptInts = xs }

//hot:frame
func variadicRead(n int) int { return total(n, n, n) }

//hot:frame
func variadicKept(n int) {
	retain(n, n) // want "^heap:"
}

//hot:frame
func variadicEmpty() { retain() }
