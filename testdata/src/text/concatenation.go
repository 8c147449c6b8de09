package text

//hot:frame
func concatKept(short string) {
	kept = short + "!" // want "^string:"
}

//hot:frame
func concatLong(long string) int {
	return measure(long + "!") // want "^string:"
}

//hot:frame
func concatConstants() { const name = "player"; kept = name + " one" }

//hot:frame
func concatBounded(long string) int { return measure(long[:16] + long[:16]) }

//hot:frame
func concatOneByteOver(long string) int {
	return measure(long[:16] + long[:17]) // want "^string:"
}

//hot:frame
func concatGuarded(short string) int {
	if len(short) > 20 {
		return 0
	}
	return measure("name: " + short)
}

//hot:frame
func concatOfChoices(n int) int {
	side := "left"
	if n > 2 {
		side = "right"
	}
	return measure("go " + side)
}

//hot:frame
func concatAssigned(short string) int {
	s := short[:2]
	s += "!" // want "^string:"
	return measure(s)
}

// The compiler puts a concatenation on the line of its last operator.
//
//hot:frame
func concatOverLines(short, long string) {
	kept = short +
		", " + // want "^string:"
		long
}

//hot:frame
func concatOfMany(short string) {
	kept = short + "a" + short + "b" + short + "c" + short // want "^string:"
}

//hot:frame
func concatCompared(short, long string) bool {
	return long+short == kept // want "^string:"
}

//hot:frame
func concatAsKey(short, long string) int {
	return scores[long+short] // want "^string:"
}

//hot:frame
func concatToBytes(short, long string) {
	scribble([]byte(long + short)) // want "^string:"
}
