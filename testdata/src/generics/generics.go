// Package generics holds generic code, whose cost depends on its type arguments.
package generics

import (
	"strconv"
	"strings"
)

type vec struct{ x, y float64 }

var (
	kept    any
	keptInt *int
	n       = 1000
	v       = vec{1, 2}
	ints    = []int{3, 1, 2}
	words   = []string{strings.Repeat("a", 40), "b"}
)

//go:noinline
func total[T int | string](xs []T) (sum T) {
	for _, x := range xs {
		sum += x // want `^string: .*via addStrings`
	}
	return sum
}

//hot:frame
func addNumbers(ints []int) int { return total(ints) }

//hot:frame
func addStrings(words []string) string { return total(words) }

//go:noinline
func keep[T any](x T) {
	kept = x // want `^box: .*via boxValue`
}

//hot:frame
func boxPointer() { keep(&v) }

//hot:frame
func boxValue(v vec) { keep(v) }

//go:noinline
func keepSmall[T any](x T) { kept = x }

//hot:frame
func boxFreeShapes(n int) {
	keepSmall(n > 0)
	keepSmall(struct{}{})
	keepSmall(kept)
	keepSmall(keptInt)
}

//go:noinline
func isInt[T any](x T) bool { _, ok := any(x).(int); return ok }

//hot:frame
func switchOnTypeParameter(v vec) bool { return isInt(v) }

//go:noinline
func fresh[T any]() *T {
	return new(T) // want "^heap:"
}

//hot:frame
func newOfParameter() *vec { return fresh[vec]() }

//go:noinline
func freshEmpty[T any]() *T { return new(T) }

//hot:frame
func newOfZeroSize() *struct{} { return freshEmpty[struct{}]() }

//go:noinline
func zero[T any]() T { return *new(T) }

//hot:frame
func zeroValue() vec { return zero[vec]() }

//go:noinline
func toBytes[T ~string | ~[]byte](x T) []byte {
	return []byte(x) // want `^string: .*via convertString`
}

var raw = []byte{1}

//hot:frame
func convertBytes(raw []byte) []byte { return toBytes(raw) }

//hot:frame
func convertString(words []string) []byte { return toBytes(words[0]) }

//go:noinline
func mapped[T, U any](dst []U, src []T, f func(T) U) {
	for i, x := range src {
		dst[i] = f(x)
	}
}

//hot:frame
func cleanCallback(ints []int) { mapped(ints, ints, func(x int) int { return -x }) }

var labels = make([]string, 3)

//hot:frame
func allocatingCallback(ints []int) {
	mapped(labels, ints, func(x int) string {
		return strconv.Itoa(x + 1000) // want "^string:"
	})
}

//hot:frame
func markedGeneric[T any](v T) {
	kept = v // want "^box:"
}

func init() { markedGeneric(v) }

// Unmeasured: nothing instantiates it, so there is no code to check.
//
//hot:frame
func neverInstantiated[T any]() *T { return new(T) }
