package closures

//hot:frame
func captureKept(n int) {
	kept = func(x int) { c.total += x + n } // want "^closure:"
}

//hot:frame
func noCaptureKept() { kept = func(x int) { c.total += x } }

//hot:frame
func captureLent(ints []int) (sum int) { each(ints, func(x int) { sum += x }); return sum }

//hot:frame
func captureCalled(n int) int { twice := func() int { n *= 2; return n }; return twice() + twice() }

//hot:frame
func writtenCaptureKept() {
	sum := 0                        // want `^closure: .*sum`
	kept = func(x int) { sum += x } // want "^closure:"
}

//hot:frame
func recursiveLiteral(n int) int {
	var fib func(int) int
	fib = func(i int) int {
		if i < 2 {
			return i
		}
		return fib(i-1) + fib(i-2)
	}
	return fib(n)
}

//hot:frame
func literalLeavesLoop(ints []int) int {
	last := func() int { return 0 }
	for _, x := range ints {
		last = func() int { return x } // want "^closure:"
	}
	return last()
}

func adder(n int) func(int) int { return func(x int) int { return x + n } }

//hot:frame
func inlinedFactory(n int) int { return adder(n)(1) }

//go:noinline
func scaler(n int) func(int) int {
	return func(x int) int { return x * n } // want "^closure:"
}

//hot:frame
func opaqueFactory(n int) int { return scaler(n)(1) }

var spare *counter

//hot:frame
func literalNeverCalled() { kept = func(int) { spare = new(counter) } }

//hot:frame
func literalCalledAtOnce() {
	func() {
		spare = new(counter) // want "^heap:"
	}()
}

//hot:frame
func (c *counter) methodValueLent(ints []int) { each(ints, c.add) }

var keptMethod func(*counter, int)

//hot:frame
func methodExpressionKept() { keptMethod = (*counter).add }

type adderOf interface{ add(int) }

var target adderOf = c

//hot:frame
func interfaceMethodValueKept() {
	kept = target.add // want "^closure:"
}

//hot:frame
func interfaceMethodValueLent(ints []int) { each(ints, target.add) }
