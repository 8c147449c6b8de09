package closures

//hot:frame
func (c *counter) deferOnce() { c.mu.Lock(); defer c.mu.Unlock(); c.total++ }

//hot:frame
func deferLiteral(n int) (result int) { defer func() { result += n }(); return 1 }

//hot:frame
func deferOnBranch(n int) {
	if n > 0 {
		defer c.add(n)
	}
}

//hot:frame
func deferRecover(n int) (ok bool) { defer func() { ok = recover() == nil }(); return ints[n%3] > 0 }

//hot:frame
func deferInLoop(ints []int) {
	for _, x := range ints {
		defer c.add(x) // want "^closure:"
	}
}

//hot:frame
func deferInLiteralInLoop(ints []int) {
	for _, x := range ints {
		func() { defer c.add(x) }()
	}
}

//hot:frame
func deferAfterLabel(n int) {
again:
	defer c.add(n) // want "^closure:"
	if n--; n > 0 {
		goto again
	}
}

// Nine defers are too many to open-code: their records go on the stack.
//
//hot:frame
func manyDefers() {
	defer c.add(1)
	defer c.add(2)
	defer c.add(3)
	defer c.add(4)
	defer c.add(5)
	defer c.add(6)
	defer c.add(7)
	defer c.add(8)
	defer c.add(9)
}

func replaceSpare() {
	spare = new(counter) // want `^heap: .*deferredCallee → replaceSpare`
}

//hot:frame
func deferredCallee() { defer replaceSpare() }

func replaceSpareLast() {
	spare = new(counter) // want "^heap:"
}

//hot:frame
func deferredAmongMany() {
	defer replaceSpareLast()
	defer c.bump()
	defer c.bump()
	defer c.bump()
	defer c.bump()
	defer c.bump()
	defer c.bump()
	defer c.bump()
	defer c.bump()
}

var cleanup = func(bool) {
	spare = new(counter) // want "^heap:"
}

//hot:frame
func deferredVariable() { defer cleanup(true) }

//hot:frame
func deferredBuiltins(n int) { defer delete(lookup, n); defer clear(lookup); defer copy(ints, ints) }

var lookup = map[int]int{}
