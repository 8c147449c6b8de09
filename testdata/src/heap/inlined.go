package heap

func addressOf(at vec) *vec { return &at }

func newVec(x float64) *vec { return &vec{x: x} }

func newKeptVec(x float64) *vec {
	return &vec{x: x} // want `^heap: .*inlinedConstructorKept → newKeptVec`
}

//hot:frame
func inlinedParameterLocal(v vec) float64 { return addressOf(v).x }

//hot:frame
func inlinedConstructorLocal() float64 { return length(newVec(1)) }

//hot:frame
func inlinedConstructorKept() { follow(newKeptVec(1)) }

func keptAddressOf(at vec) *vec { return &at }

// The compiler puts the parameter of an inlined function on the line of the call.
//
//hot:frame
func inlinedParameterKept(v vec) {
	follow(keptAddressOf(v)) // want `^heap: .*is inlined`
}

func keptResult() (at vec) { w.focus = &at; return at }

//hot:frame
func inlinedResultKept() {
	keptResult() // want `^heap: .*is inlined`
}
