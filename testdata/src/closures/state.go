// Package closures holds func literals, method values, defers, goroutines and channels.
package closures

import "sync"

type counter struct {
	total int
	mu    sync.Mutex
}

func (c *counter) add(x int) { c.total += x }

func (c *counter) bump() { c.total++ }

var (
	c    = &counter{}
	n    = 5
	kept func(int)
	ints = []int{1, 2, 3}
)

//go:noinline
func each(xs []int, visit func(int)) {
	for _, x := range xs {
		visit(x)
	}
}
