// Package classes holds the classes of findings, and what a steady root tolerates.
package classes

import (
	"errors"
	"sync"
)

type world struct {
	items, scratch, queue []int
	index                 map[int]int
	table                 []int
	ready                 bool
	once                  sync.Once
	last                  *int
	err                   error
}

var (
	w        = &world{queue: []int{0}, index: map[int]int{}}
	n        = 1000
	negative = -1000
	ints     = make([]int, 50)
	pool     = sync.Pool{New: func() any { return new(world) }}
	errRange = errors.New("out of range")
)

//go:noinline
func check(n int) error {
	if n < 0 {
		return errRange
	}
	return nil
}
