package boxing

//hot:frame
func integer(n int) {
	kept = n // want `^box: .*n`
}

//hot:frame
func float(f float64) {
	kept = f // want "^box:"
}

//hot:frame
func shortInteger(n int) {
	kept = int16(n) // want "^box:"
}

//hot:frame
func str(text string) {
	kept = text // want "^box:"
}

//hot:frame
func slice(ints []int) {
	kept = ints // want "^box:"
}

//hot:frame
func structure(v vec) {
	keptShape = v // want "^box:"
}

//hot:frame
func array(n int) {
	kept = [3]int{n} // want "^box:"
}

//hot:frame
func complexNumber(f float64) {
	kept = complex(f, f) // want "^box:"
}

//hot:frame
func oneByte(b byte) { kept = b }

//hot:frame
func signedByte(b byte) { kept = int8(b) }

//hot:frame
func boolean(flag bool) { kept = flag }

//hot:frame
func structOfOneByte(b byte) { kept = struct{ b byte }{b} }

//hot:frame
func pointer(p *vec) { kept = p }

//hot:frame
func structOfOnePointer(p *vec) { kept = handle{p} }

//hot:frame
func arrayOfOnePointer(p *vec) { kept = [1]*vec{p} }

//hot:frame
func mapValue() { kept = table }

//hot:frame
func channel() { kept = events }

//hot:frame
func function() { kept = keep }

//hot:frame
func emptyStruct() { kept = struct{}{} }

//hot:frame
func constantInteger() { kept = 123456 }

//hot:frame
func constantString() { kept = "constant" }

//hot:frame
func constantStruct() { kept = vec{1, 2} }

//hot:frame
func zeroStruct() { kept = vec{} }

//hot:frame
func widenedByte(b byte) { kept = int(b) }

//hot:frame
func maskedInteger(n int) { kept = n & 0xff }

//hot:frame
func interfaceToInterface() { kept = keptShape }

//hot:frame
func assertedToInterface(boxed any) { keptShape, _ = boxed.(shape) }

//hot:frame
func unboxed(boxed any) float64 { return boxed.(vec).x }

//hot:frame
func reboxed(boxed any) {
	at := boxed.(vec)
	at.x++
	kept = at // want "^box:"
}
