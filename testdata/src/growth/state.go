// Package growth holds appends and map assignments, with the guards that do and do not prove them to fit.
package growth

import (
	"slices"
	"sync"
)

type queue struct {
	items  []int
	spare  []int
	fixed  [8]int
	onPush func(*queue)
	mu     sync.Mutex
}

var (
	q    = &queue{items: make([]int, 0, 3), onPush: (*queue).clip}
	n    = 1000
	i    = 1
	ints = make([]int, 50)
	raw  = make([]byte, 0, 64)
	text = "some text"
	seen = map[int]bool{}
	kept []int
)

//go:noinline
func (q *queue) clip() { q.items = slices.Clip(q.items) }

//go:noinline
func sum(xs []int) (total int) {
	for _, x := range xs {
		total += x
	}
	return total
}
