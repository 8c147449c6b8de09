// Package terrain is a dependency with no marks of its own.
package terrain

var (
	route   []int
	watched *int
)

func Height(x int) int { return x * x }

//go:noinline
func Route(length int) { plan(length) }

func plan(length int) { route = make([]int, length) }

//go:noinline
func Watch(p *int) { watched = p }

//go:noinline
func Read(p *int) int { return *p }

func Buffer() []byte { return make([]byte, 64) }

//go:noinline
func Each(n int, visit func(int)) {
	for i := range n {
		visit(i)
	}
}
