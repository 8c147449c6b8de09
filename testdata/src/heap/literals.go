package heap

//hot:frame
func (w *world) newKept() {
	w.focus = new(vec) // want `^heap: .*allocates 24 B`
}

//hot:frame
func newLocal(n int) float64 { p := new(vec); p.x = float64(n); return length(p) }

//hot:frame
func newOfValueKept(n int) {
	keptInt = new(n + 1) // want "^heap:"
}

//hot:frame
func newOfValueLocal(n int) int { return *new(n + 1) }

//hot:frame
func (w *world) literalLinked() {
	w.head = &node{next: w.head} // want `^heap: .*&node\{…\} allocates 32 B \(hot via world.literalLinked\)`
}

//hot:frame
func literalLent() float64 { return length(&vec{1, 2, 3}) }

//hot:frame
func literalGivenAway() {
	follow(&vec{1, 2, 3}) // want "^heap:"
}

//hot:frame
func literalPassedThrough() float64 { return same(&vec{1, 2, 3}).x }

//hot:frame
func literalReturned() *vec {
	return same(&vec{1, 2, 3}) // want "^heap:"
}

//hot:frame
func (w *world) sliceLiteralKept(n int) {
	w.ids = []int{n, n} // want "^heap:"
}

//hot:frame
func sliceLiteralRanged(n int) (sum int) {
	for _, x := range []int{n, 2, 3} {
		sum += x
	}
	return sum
}

//hot:frame
func (w *world) emptySliceKept() { w.ids = []int{} }

//hot:frame
func (w *world) emptyMakeKept() { w.ids = make([]int, 0) }

//hot:frame
func zeroSizeReturned() *struct{} { return new(struct{}) }

//hot:frame
func (w *world) mapKept() {
	w.index = map[int]int{} // want "^heap:"
}

//hot:frame
func mapLiteralRead(n int) int { return map[int]int{1: 2, 3: 4}[n] }

//hot:frame
func elidedAddress() *vec {
	all := []*vec{
		{1, 2, 3}, // want "^heap:"
	}
	return all[0]
}

//hot:frame
func (w *world) nestedLiterals() {
	w.head = &node{ // want "^heap:"
		next: &node{}, // want "^heap:"
	}
}

//hot:frame
func listBuiltInLoop(n int) (count int) {
	var head *node
	for range n {
		head = &node{next: head} // want "^heap:"
	}
	for ; head != nil; head = head.next {
		count++
	}
	return count
}

//hot:frame
func literalPerTurn(n int) (sum float64) {
	for i := range n {
		sum += length(&vec{x: float64(i)})
	}
	return sum
}
