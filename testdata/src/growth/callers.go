package growth

import "strings"

var built string

//go:noinline
func (q *queue) putGuarded(x int) { q.items = append(q.items, x) }

//hot:frame
func (q *queue) guardInCaller(n int) {
	if len(q.items) < cap(q.items) {
		q.putGuarded(n)
	}
}

//hot:frame
func (q *queue) guardInCallersLoop(ints []int) {
	for _, x := range ints {
		if len(q.items) == cap(q.items) {
			break
		}
		q.putGuarded(x)
	}
}

//go:noinline
func (q *queue) putAgain(x int) {
	q.items = append(q.items, x) // want "^growth:"
}

//hot:frame
func (q *queue) oneGuardForTwoCalls(n int) {
	q.items = q.fixed[:7]
	if len(q.items) < cap(q.items) {
		q.putAgain(n)
		q.putAgain(n)
	}
}

//go:noinline
func (q *queue) putPair(x int) {
	q.items = append(q.items, x)
	q.items = append(q.items, x) // want "^growth:"
}

//hot:frame
func (q *queue) oneGuardForTwoAppends(n int) {
	q.items = q.fixed[:7]
	if len(q.items) < cap(q.items) {
		q.putPair(n)
	}
}

//go:noinline
func (q *queue) putEach(xs []int) {
	for _, x := range xs {
		q.items = append(q.items, x) // want "^growth:"
	}
}

//hot:frame
func (q *queue) oneGuardForCalleesLoop(ints []int) {
	q.items = q.fixed[:0]
	if len(q.items) < cap(q.items) {
		q.putEach(ints)
	}
}

//go:noinline
func (q *queue) putAfterClip(x int) {
	q.items = append(q.items, x) // want "^growth:"
}

func (q *queue) clipped() int { q.clip(); return 1 }

//hot:frame
func (q *queue) guardSpoiltByArgument() {
	q.items = q.fixed[:1]
	if len(q.items) < cap(q.items) {
		q.putAfterClip(q.clipped())
	}
}

//hot:frame
func builderGrown(text string) {
	var b strings.Builder
	b.Grow(2*len(text) + 1) // want "^heap:"
	b.WriteString(text)
	b.WriteByte(' ')
	b.WriteString(text)
	built = b.String()
}

//hot:frame
func builderGrownTooLittle(text string) {
	var b strings.Builder
	b.Grow(len(text)) // want "^heap:"
	b.WriteString(text)
	b.WriteString(text) // want "^growth:"
	built = b.String()
}
