// Package library stands, in tests, for a library that takes values of its
// unexported types from its caller's arena.
package library

import "github.com/zeroalloc/zeroalloc/arena"

type node struct{ parent *node }

// WithSearches makes room for n calls of [Search] a frame.
func WithSearches(n int) arena.Option {
	return arena.WithOptions(arena.WithReserve[*node](n), arena.WithReserve[node](n))
}

// Search takes a value of each type.
func Search(a *arena.Arena) {
	open := arena.MakeSlice[*node](a, 1, 1)
	open[0] = arena.New[node](a)
	open[0].parent = open[0]
}
