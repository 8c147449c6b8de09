// Package names has a dot in its path, which symbols escape. It puts a value of each type in an interface.
package names

import "unsafe"

type (
	Named          struct{ n int }
	hidden         int
	Alias          = Named
	Pair[K, V any] struct {
		k K
		v V
	}
	Swapped[K, V any] = Pair[V, K]
)

var Values = []any{
	*new([2]byte),
	*new([3]rune),
	*new([2]unsafe.Pointer),
	*new(**Named),
	*new(hidden),
	*new([]Alias),
	*new([2]any),
	*new([2]error),
	*new([]struct{}),
	*new(map[hidden][]*Named),
	*new(func()),
	*new(func(name string, rest ...Named) error),
	*new(func([]Named) (n int, err error)),
	*new(func(func() int) func() (int, int)),
	*new(Pair[int, Named]),
	*new(Swapped[byte, any]),
	*new(*Pair[Pair[hidden, error], func(int, ...string) bool]),
}
