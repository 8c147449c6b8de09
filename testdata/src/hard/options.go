package hard

import "sync/atomic"

const (
	withTime = 1 << iota
	withFile
	withStack
)

type journal struct {
	flags   atomic.Int32
	verbose bool
	indent  int
}

type layout struct{ indent int }

func newJournal(flags int, verbose bool, s layout) *journal {
	j := &journal{verbose: verbose, indent: s.indent}
	j.flags.Store(int32(flags))
	return j
}

func (j *journal) mode() int { return int(j.flags.Load()) }

var diary = newJournal(withTime|withStack, false, layout{indent: 2})

//hot:frame
func bitThatIsSet() {
	if diary.mode()&withStack != 0 {
		kept = make([]byte, size) // want "^heap:"
	}
}

//hot:frame
func optionFromLiteral() {
	if diary.indent != 0 {
		kept = make([]byte, size) // want "^heap:"
	}
}

type format struct{ bits int }

var style = format{bits: withTime | withStack}

//hot:frame
func bitNeverSet() {
	if style.bits&withFile != 0 {
		kept = make([]byte, size)
	}
}

var (
	shortText = []byte("north gate")
	longText  = []byte("the north gate of the old town, by the river")
)

//go:noinline
func measure(s string) int { return len(s) }

//hot:frame
func shortTextOnStack() int { return measure(string(shortText)) }

//hot:frame
func longTextOnHeap() int {
	return measure(string(longText)) // want "^string:"
}
