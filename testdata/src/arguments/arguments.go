// Package arguments holds branches that a caller's constant, nil or empty argument rules out.
// Each pair of roots shares a callee, and the finding names the root that can reach it.
package arguments

import (
	"fmt"
	"io"
)

var (
	kept *int
	n    = 1000
	ints = []int{1}
)

//go:noinline
func trace(on bool) {
	if on {
		kept = new(int) // want `^heap: .*via flagTrue`
	}
}

//hot:frame
func flagFalse() { trace(false) }

//hot:frame
func flagTrue() { trace(true) }

//go:noinline
func quiet(on bool) {
	if on {
		kept = new(int)
	}
}

//go:noinline
func forward(on bool) { quiet(on) }

//go:noinline
func forwardNegated(off bool) { quiet(!off) }

//hot:frame
func flagForwarded() { forward(false); forwardNegated(true) }

//hot:frame
func flagViaLocal() { on := false; quiet(on) }

type mode int

const (
	draw mode = iota
	measure
	record
)

//go:noinline
func render(m mode) {
	switch m {
	case draw, measure:
		n++
	case record:
		kept = new(int)
	}
}

//hot:frame
func modeRuledOut() { render(draw); render(measure) }

//go:noinline
func atLevel(level int) {
	if level >= 3 {
		kept = new(int)
	}
}

//hot:frame
func levelBelow() { atLevel(2) }

//go:noinline
func withBits(bits uint) {
	if bits&4 != 0 {
		kept = new(int)
	}
}

//hot:frame
func bitClear() { withBits(1 | 2) }

//go:noinline
func named(name string) {
	if name != "" && name != "player" {
		kept = new(int)
	}
}

//hot:frame
func nameRuledOut() { named(""); named("player") }

//go:noinline
func collect(out *[]int, x int) {
	if out != nil {
		*out = append(*out, x)
	}
}

//hot:frame
func nilPointer(n int) { collect(nil, n) }

//go:noinline
func notify(hook func(*int)) {
	if hook != nil {
		hook(new(int))
	}
}

//hot:frame
func nilFunc() { notify(nil) }

//go:noinline
func report(w io.Writer, x int) {
	if w != nil {
		fmt.Fprint(w, x)
	}
}

//hot:frame
func nilInterface(n int) { report(nil, n) }

//go:noinline
func tally(m map[int]int) {
	if m != nil {
		m[n]++
	}
}

//hot:frame
func nilMap() { tally(nil) }

//go:noinline
func perElement(xs ...int) {
	for range xs {
		kept = new(int)
	}
}

//hot:frame
func noElements(ints []int) { perElement(); perElement(nil...); perElement(ints[:0]...) }

//go:noinline
func orDefault(p *int) {
	if p == nil {
		p = new(int)
	}
	kept = p
}

//hot:frame
func addressIsNotNil() { orDefault(&n) }

//go:noinline
func scaled(by float64) {
	if by != 1 {
		kept = new(int)
	}
}

//hot:frame
func floatConstant() { scaled(1) }

//go:noinline
func describe(x any) {
	if _, ok := x.(string); ok {
		kept = new(int)
	}
}

//hot:frame
func concreteType() { describe(7) }

//go:noinline
func overwritten(on bool) {
	if n > 0 {
		on = true
	}
	if on {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func parameterOverwritten() { overwritten(false) }

//go:noinline
func enable(p *bool) { *p = true }

//go:noinline
func overwrittenByPointer(on bool) {
	enable(&on)
	if on {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func parameterOverwrittenByPointer() { overwrittenByPointer(false) }

//go:noinline
func overwrittenByClosure(on bool) {
	func() { on = true }()
	if on {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func parameterOverwrittenByClosure() { overwrittenByClosure(false) }

//go:noinline
func descend(level int) {
	if level == 40 {
		kept = new(int) // want "^heap:"
		return
	}
	descend(level + 1)
}

//hot:frame
func constantChangesInRecursion() { descend(0) }

//go:noinline
func countUp(from int) {
	for ; from < 10; from++ {
		if from == 9 {
			kept = new(int) // want "^heap:"
		}
	}
}

//hot:frame
func constantChangesInLoop() { countUp(0) }

//go:noinline
func wraps(b uint8) {
	if b+200 < 100 {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func constantOverflows() { wraps(100) }

//go:noinline
func present(x any) {
	if x != nil {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func typedNilIsNotNil() { present((*int)(nil)) }

//go:noinline
func nonNil(xs []int) {
	if xs != nil {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func emptyIsNotNil() { nonNil([]int{}) }

//go:noinline
func roomy(xs []int) {
	if len(xs[:cap(xs)]) > 0 {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func emptyHasCapacity(ints []int) { roomy(ints[:0]) }

//go:noinline
func sometimes(on bool) {
	if on {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func oneOfTwoCalls() { sometimes(false); sometimes(true) }

//go:noinline
func itself(f float64) {
	if f/f != f/f {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func notANumber() { itself(0) }
