package callees

import "github.com/zeroalloc/zeroalloc/testdata/src/callees/terrain"

//go:noinline
func first() { second() }

func second() { third() }

//go:noinline
func third() {
	kept = &node{} // want `^heap: .*hot via chain → first → second → third`
}

//hot:frame
func chain() { first() }

func shared() {
	kept = &node{} // want "^heap:"
}

//hot:frame
func oneOfTwoRoots() { shared() }

//hot:frame
func otherOfTwoRoots() { shared() }

func depth(t *node) int {
	if t == nil {
		return 0
	}
	return 1 + max(depth(t.left), depth(t.right))
}

//hot:frame
func recursive(tree *node) int { return depth(tree) }

func even(n int) bool { return n == 0 || odd(n-1) }

func odd(n int) bool {
	if n == 1 {
		kept = &node{} // want "^heap:"
	}
	return n != 0 && even(n-1)
}

//hot:frame
func mutuallyRecursive(n int) bool { return even(n) }

// A result that flows round the recursion cannot stay in any one frame.
func grow(n int) *node {
	if n == 0 {
		return nil
	}
	return &node{left: grow(n - 1)} // want "^heap:"
}

//hot:frame
func recursiveConstructor(n int) int { return depth(grow(n)) }

//hot:frame
func otherPackageClean(n int) int { return terrain.Height(n) + terrain.Read(&n) }

//hot:frame
func otherPackageKeepsPointer() {
	local := 1 // want "^heap:"
	terrain.Watch(&local)
}

//hot:frame
func otherPackageInlinedLocal(n int) byte { return terrain.Buffer()[n] }

//hot:frame
func callbackThroughOtherPackage(n int) {
	terrain.Each(n, func(int) {
		kept = &node{} // want "^heap:"
	})
}

//hot:frame
func cleanCallbackThroughOtherPackage(n int) (sum int) {
	terrain.Each(n, func(i int) { sum += i })
	return sum
}

var table = func() []int { return make([]int, n) }()

//hot:frame
func readsWhatInitMade() int { return len(table) }
