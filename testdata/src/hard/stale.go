package hard

import "errors"

// Each root settles one place, and then tests another, or puts back what was there before.

var doubledInVain = make([]int, 8)

//hot:frame steady
func doubledAndRestored() {
	old := doubledInVain
	doubledInVain = make([]int, 2*len(doubledInVain)) // want "^heap:"
	doubledInVain = old
}

type strip struct{ pixels []int }

var source, target = &strip{make([]int, 8)}, &strip{make([]int, 8)}

//hot:frame steady
func doubledFromAnother() {
	from := source
	if size < 0 {
		from = target
	}
	target.pixels = make([]int, 2*len(from.pixels)) // want "^heap:"
}

var cutBack = make([]int, 8)

func appendNothing(to []int) []int { return to[:8] }

//hot:frame steady
func doubledAndTrimmed() {
	cutBack = make([]int, 2*len(cutBack)) // want "^heap:"
	cutBack = appendNothing(cutBack)
}

var room int

//hot:frame steady
func markRestored() {
	old := room
	if need := size; room < need {
		room = need
		kept = make([]byte, need) // want "^heap:"
	}
	room = old
}

type plane struct{ depth []int }

func (p *plane) isEmpty() bool { return p.depth == nil }

var planes struct{ near, far, own plane }

// Excused: once.
//
//hot:frame steady
func accessorOfTheSameField() {
	if planes.own.isEmpty() {
		planes.own.depth = make([]int, size)
	}
}

//hot:frame steady
func accessorOfAnotherField() {
	if planes.near.isEmpty() {
		planes.far.depth = make([]int, size) // want "^heap:"
	}
}

type band struct{ rows []int }

func (b *band) isUnder(n int) bool { return len(b.rows) < n+4 }

var narrow = band{make([]int, 8)}

//hot:frame steady
func remadeAtTheOldSize() {
	if narrow.isUnder(size) {
		narrow.rows = make([]int, len(narrow.rows)) // want "^heap:"
	}
}

type lane struct{ cars []int }

var (
	lanes = map[int]lane{0: {}, 1: {}}
	turn  int
)

//hot:frame steady
func copyStoredUnderNextKey() {
	l := lanes[turn]
	l.cars = append(l.cars, 1) // want "^growth:"
	turn++
	lanes[turn] = l
	turn--
}

type seat struct {
	rider   *[4]int
	isTaken bool
}

var seats = make([]seat, 1)

func board() {
	if seats[0].rider == nil {
		seats[0].rider = new([4]int) // want "^heap:"
	}
}

//hot:frame steady
func staleCopyStored() {
	s := seats[0]
	board()
	s.isTaken = true
	seats[0] = s
}

type attempt struct{ err error }

func (a *attempt) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *attempt) try(ifUnfinished error) {
	a.err = ifUnfinished
	if size > 0 {
		a.err = nil
	}
}

var lastAttempt attempt

//hot:frame steady
func errorIsOnlyADefault() {
	if size > 0 {
		lastAttempt.fail(errors.New("unfinished")) // want "^heap:"
		lastAttempt.err = nil
	}
}

//hot:frame steady
func errorIsClearedByCallee() {
	if size > 0 {
		lastAttempt.try(errors.New("unfinished")) // want "^heap:"
	}
}
