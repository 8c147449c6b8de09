// Package stdlib holds calls into the standard library that do and do not allocate.
package stdlib

type item struct {
	key  int
	name string
}

var (
	n        = 1000
	text     = " Hello, Wörld 12345 "
	raw      = []byte("Hello, World 12345")
	dst      = make([]byte, 256)
	ints     = []int{5, 3, 9, 1, 7, 2, 8, 6, 4, 0, 15, 13, 19, 11}
	items    = []item{{2, "b"}, {1, "a"}}
	first    = &items[0]
	kept     any
	keptText string
)
