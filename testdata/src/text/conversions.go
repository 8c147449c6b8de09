package text

//hot:frame
func bytesKept(raw []byte) {
	kept = string(raw) // want "^string:"
}

//hot:frame
func bytesLent(raw []byte) int {
	return measure(string(raw)) // want "^string:"
}

//hot:frame
func boundedBytesLent(raw []byte) int { return measure(string(raw[:32])) }

//hot:frame
func clampedBytesLent(raw []byte) int { return measure(string(raw[:min(len(raw), 32)])) }

//hot:frame
func boundedBytesKept(raw []byte) {
	kept = string(raw[:4]) // want "^string:"
}

//hot:frame
func arrayLent(n int) int { tag := [4]byte{byte(n)}; return measure(string(tag[:])) }

//hot:frame
func oneByteKept(raw []byte) { kept = string(raw[:1]) }

//hot:frame
func bytesCompared(raw []byte, long string) bool { return string(raw) == long || string(raw) < long }

//hot:frame
func bytesSwitched(raw []byte) bool {
	switch string(raw) {
	case "jump", "duck":
		return true
	}
	return false
}

//hot:frame
func bytesAsKey(raw []byte) int { return scores[string(raw)] }

//hot:frame
func bytesAsKeyViaVariable(raw []byte) int {
	key := string(raw) // want "^string:"
	raw[0] = 'l'
	return scores[key] + measure(key)
}

//hot:frame
func stringKept(short string) {
	keptBytes = []byte(short) // want "^string:"
}

//hot:frame
func stringWritten(long string) {
	scribble([]byte(long)) // want "^string:"
}

//hot:frame
func boundedStringWritten(long string) { scribble([]byte(long[:32])) }

//hot:frame
func constantWritten() {
	scribble([]byte("a constant that is longer than the buffer of thirty-two bytes"))
}

//hot:frame
func constantKept() {
	keptBytes = []byte("abc") // want "^string:"
}

//hot:frame
func stringRead(long string) byte { b := []byte(long); return b[n] }

//hot:frame
func stringRanged(long string) (sum int) {
	for _, c := range []byte(long) {
		sum += int(c)
	}
	return sum
}

//hot:frame
func stringCopied(long string) int { return copy(buffer, long) }

//hot:frame
func runesIndexed(long string) rune {
	return []rune(long)[n] // want "^string:"
}

//hot:frame
func runesCounted(long string) int { return len([]rune(long)) }

//hot:frame
func runesRanged(long string) (sum rune) {
	for _, c := range long {
		sum += c
	}
	return sum
}

//hot:frame
func runesJoined(runes []rune) int {
	return measure(string(runes)) // want "^string:"
}

//hot:frame
func runeLent(r rune) int { return measure(string(r)) }

//hot:frame
func runeKept(r rune) {
	kept = string(r) // want "^string:"
}

//hot:frame
func substring(long string) { kept = long[2:20] }

//hot:frame
func namedString(long string) { type name string; kept = string(name(long)) }
