package funcvalues

import (
	"math"
	"strconv"
)

//hot:frame
func cleanArgument() { call(count) }

//hot:frame
func allocatingArgument() {
	call(func() {
		kept = new(int) // want `^heap: .*via allocatingArgument`
	})
}

//go:noinline
func twice(f func()) { call(f); call(func() { f() }) }

//hot:frame
func cleanThroughWrappers() { twice(count) }

//go:noinline
func first(f, _ func()) { f() }

//hot:frame
func passedButNotCalled() { first(idle, unrelated) }

//go:noinline
func alternate(depth int, f, g func()) {
	if depth == 0 {
		f()
		return
	}
	alternate(depth-1, g, f)
}

//hot:frame
func swappedByRecursion(n int) {
	alternate(n+1, idle, func() {
		kept = new(int) // want "^heap:"
	})
}

//go:noinline
func all(fs ...func()) {
	for _, f := range fs {
		f()
	}
}

//hot:frame
func variadicClean() { all(idle, count) }

func logged(f func()) func() { return func() { n++; f() } }

var middleware = logged(func() {
	kept = new(int) // want "^heap:"
})

//hot:frame
func capturedByWrapper() { middleware() }

//hot:frame
func reassignedByClosure() { f := idle; call(func() { f = late }); f() }

func late() {
	kept = new(int) // want "^heap:"
}

type emitter struct{ last *int }

func (e *emitter) emit() {
	e.last = new(int) // want "^heap:"
}

func (e *emitter) reset() { e.last = nil }

var (
	fountain   emitter
	boundEmit  = fountain.emit
	boundReset = fountain.reset
)

//hot:frame
func boundMethod() { boundEmit() }

//hot:frame
func cleanBoundMethod() { boundReset() }

var format = strconv.Itoa

//hot:frame
func libraryFunction(n int) int {
	return len(format(n)) // want "^string:"
}

var ease = math.Sqrt

//hot:frame
func cleanLibraryFunction(n int) float64 { return ease(float64(n)) }

type step func() step

func wait() step { return attack }

func attack() step {
	kept = new(int) // want "^heap:"
	return wait
}

var behaviour step = wait

//hot:frame
func stateFunctions() { behaviour = behaviour() }

// Unmeasured: an importer supplies the argument.
//
//hot:frame
func Exported(visit func(uint8)) {
	visit(0) // want "^unknown:"
}

//go:noinline
func countFor[T any]() { n++ }

//go:noinline
func keepFor[T any]() {
	kept = new(int) // want "^heap:"
}

//go:noinline
func keepAgainFor[T any]() {
	kept = new(int) // want "^heap:"
}

var tick = count

//hot:frame
func convertedInstance() { (func())(countFor[string])() }

//hot:frame
func convertedBesideAnother() { (func())(keepFor[string])(); tick() }

//hot:frame
func hiddenBesideAnother() { keepAgainFor := keepAgainFor[string]; keepAgainFor(); tick() }
