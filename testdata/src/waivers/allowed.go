package waivers

import (
	"fmt"
	"strconv"
)

// Excused: waived.
//
//hot:frame
func atEndOfLine() {
	kept = new(int) //hot:allow heap -- one for each player
}

// Excused: waived.
//
//hot:frame
func aboveStatement(n int) {
	//hot:allow heap,box -- a debug overlay
	boxed = []any{
		new(int),
		n,
	}
}

// Excused: the head of the loop is waived.
//
//hot:frame
func bodyOfLoopStays(n int) {
	//hot:allow heap -- a debug overlay
	for range make([]int, n) {
		kept = new(int) // want "^heap:"
	}
}

// Excused: waived.
//
//hot:frame
func underCall(n int) {
	text = fmt.Sprint(n) //hot:allow heap,box,string,growth,closure,unknown -- a debug overlay
}

// Excused: waived.
//
//hot:frame
func movedAtReturn(n int) []int {
	var all []int
	for i := range 3 {
		all = append(all, i) //hot:allow growth -- the caller keeps it
	}
	return all
}

// Excused: waived.
//
//hot:frame
func concatenationOverLines() {
	//hot:allow string -- a debug overlay
	text = strconv.FormatBool(n > 0) +
		" and " +
		strconv.FormatBool(n < 0)
}

//hot:frame
func otherKindStays(n int) {
	//hot:allow heap -- one for each player
	kept, boxed = new(int), n // want "^box:"
}

// Excused: the first line is waived.
//
//hot:frame
func nextLineStays() {
	kept = new(int) //hot:allow heap -- one for each player
	kept = new(int) // want "^heap:"
}

func spawn() {
	kept = new(int) // want `^heap: .*via otherCallStays`
}

// Excused: waived.
//
//hot:frame
func allowedCall() {
	spawn() //hot:allow heap -- one for each player
}

//hot:frame
func otherCallStays() { spawn() }

//go:noinline
func call(f func()) { f() }

//hot:frame
func allowKeepsCallback() {
	call(ownCallback) //hot:allow heap -- the callee is known to allocate
}

func ownCallback() {
	kept = new(int) // want "^heap:"
}

// Unmeasured: an importer supplies the argument.
//
//hot:frame
func Plugin(f func(int16)) {
	f(1) //hot:allow unknown -- plugins answer for themselves
}
