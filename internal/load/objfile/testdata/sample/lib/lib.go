// Package lib is inlined into package sample.
package lib

var Sink any

// Outer, middle and inner make an inline chain three deep.
func Outer(n int) *int {
	return middle(n + 1)
}

func middle(n int) *int {
	return inner(n * 2)
}

func inner(n int) *int {
	p := new(int)
	*p = n
	return p
}

//go:noinline
func Opaque(n int) int { return n }

func Apply(f func(int) int, n int) int {
	return f(n)
}

func Push[T any](s []T, v T) []T {
	return append(s, v)
}

func Count(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}
