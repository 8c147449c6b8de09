// Game is a program whose functions are named for what the tests expect of them.
package main

import "github.com/zeroalloc/zeroalloc/internal/load/machine/testdata/shapes"

// Framed gets its methods from an interface.
type Framed struct {
	shapes.Shape
	margin int
}

// Hidden is in an interface only as the field of a Holder.
type Hidden struct{ n int }

func (h Hidden) Area() int { return h.n }
func (h Hidden) Scale(int) {}

type Holder struct{ Hidden Hidden }

var all []shapes.Shape

//go:noinline
func reachedByInit() { all = append(all, &shapes.Square{}) }

func init() { reachedByInit() }

//go:noinline
func reachedByValue() {}

//go:noinline
func unreached() { shapes.NeverCalled() }

func main() {
	all = append(all, Framed{}, &Framed{}, &shapes.Box[int]{})
	shapes.Sink = []any{shapes.Field{}, shapes.Plot{}, Holder{}, reachedByValue, shapes.NewSquare(1)}
	for _, s := range all {
		println(s.Area())
	}
}
