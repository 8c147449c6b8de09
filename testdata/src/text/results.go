package text

import "time"

var (
	code    = [4]byte{'R', 'I', 'F', 'F'}
	elapsed = 1500 * time.Millisecond
)

func spelled(code *[4]byte) string { return string(code[:]) }

//hot:frame
func inlinedResult() int { return measure(spelled(&code)) }

func relayed(code *[4]byte) string { return spelled(code) }

//hot:frame
func twiceInlinedResult() int { return measure(relayed(&code)) }

//hot:frame
func durationCopied(elapsed time.Duration) int { return copy(buffer, elapsed.String()) }

//hot:frame
func durationKept(elapsed time.Duration) {
	kept = elapsed.String() // want "^string:"
}

func spelledToKeep(code *[4]byte) string {
	return string(code[:]) // want "^string:"
}

//hot:frame
func oneOfTwoResultsKept() { n, kept = measure(spelledToKeep(&code)), spelledToKeep(&code) }

//go:noinline
func spelledApart(code *[4]byte) string {
	return string(code[:]) // want "^string:"
}

//hot:frame
func resultNotInlined() int { return measure(spelledApart(&code)) }

func spelledInLoop(code *[4]byte) string {
	for i := range code {
		if code[i] == 'I' {
			return string(code[i:]) // want "^string:"
		}
	}
	return ""
}

//hot:frame
func resultFromLoop() int { return measure(spelledInLoop(&code)) }

func spelledEachTurn(code *[4]byte) string {
	return string(code[:]) // want "^string:"
}

//hot:frame
func resultOutlivesLoop(n int) int {
	var last string
	for range n {
		last = spelledEachTurn(&code)
	}
	return measure(last)
}

//go:noinline
func joined(prefix, s string) {
	kept = prefix + s // want "^string:"
}

// The runtime returns the one operand that is not empty, unless that lies on the stack.
//
//hot:frame
func emptyPlusStackString() { joined("", string(code[:])) }

func firstSet(code *[4]byte) int {
	i := 0
again:
	if code[i] == 0 {
		i++
		goto again
	}
	return i
}

func spelledFrom(code *[4]byte, i int) string {
	return string(code[i:]) // want "^string:"
}

//hot:frame
func gotoInArgument() int {
	var s string
	s = spelledFrom(&code, firstSet(&code))
	return measure(s)
}

func spelledAfterGoto(code *[4]byte) (s string) {
	i := firstSet(code)
	s = string(code[i:]) // want "^string:"
	return
}

//hot:frame
func gotoBeforeResult() int { return measure(spelledAfterGoto(&code)) }

//hot:frame
func gotoAfterDeclaration() int {
	var s string
	i := firstSet(&code)
	s = string(code[i:]) // want "^string:"
	return measure(s)
}
