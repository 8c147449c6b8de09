package text

//go:noinline
func descend(parent string, depth int) (total int) {
	for range depth {
		total += descend(string(code[:]), depth-1) // want "^string:"
	}
	return total + len(parent)
}

//hot:frame
func recursionInLoop() int { return descend("", 2) }

type label struct{ text string }

//hot:frame
func heldInStruct() int {
	l := label{string(code[:])}
	return measure(l.text)
}

//hot:frame
func captured() int {
	s := string(code[:])
	twice := func() int { return 2 * measure(s) }
	return twice()
}

//hot:frame
func longChainOverLines(long string) int {
	return measure(string(code[:1]) + (string(code[1:]) +
		"!") + long) // want "^string:"
}
