package heap

//hot:frame
func localGivenAway() {
	at := vec{1, 2, 3} // want `^heap: .*at`
	at.x++
	follow(&at)
}

//hot:frame
func localLent() float64 { at := vec{1, 2, 3}; return length(&at) }

//hot:frame
func parameterGivenAway(v vec) { // want "^heap:"
	follow(&v)
}

//hot:frame
func resultGivenAway() (at vec) { // want "^heap:"
	follow(&at)
	return at
}

//hot:frame
func fieldOfLocalGivenAway() {
	var local node // want "^heap:"
	follow(&local.at)
}

//hot:frame
func (w *world) elementOfReceiverGivenAway(small int) { follow(&w.cells[small]) }

//hot:frame
func (w *world) arraySliced() {
	var buf [8]int // want "^heap:"
	w.ids = buf[:]
}

//hot:frame
func (w *world) rangeCopyGivenAway() {
	for _, cell := range w.cells { // want "^heap:"
		follow(&cell)
	}
}

//hot:frame
func loopCounterGivenAway() {
	for i := 0; i < 3; i++ { // want "^heap:"
		keptInt = &i
	}
}

// The variable moves where it is declared, though the branch that gives it away is never taken.
//
//hot:frame
func givenAwayOnRareBranch(n int) {
	at := vec{} // want "^heap:"
	if n < 0 {
		follow(&at)
	}
}

//hot:frame
func copiedOnDeadBranch(v vec) {
	const debug = false
	if debug {
		follow(&v)
	}
}

func (p *vec) track() { w.focus = p }

//hot:frame
func receiverGivenAway() {
	var at vec // want "^heap:"
	at.track()
}

//hot:frame
func storedThroughPointer() float64 {
	var local world
	p := &local
	at := vec{} // want "^heap:"
	p.focus = &at
	return local.focus.x
}

//hot:frame
func typeSwitchVariable() {
	switch x := boxedVec.(type) {
	case vec: // want "^heap:"
		follow(&x)
	}
}

var boxedVec any = vec{}
