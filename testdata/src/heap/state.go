// Package heap holds values that do and do not fit on the stack.
package heap

type vec struct{ x, y, z float64 }

type node struct {
	next *node
	at   vec
}

type world struct {
	head  *node
	focus *vec
	ids   []int
	index map[int]int
	cells [16]vec
	done  chan int
}

var (
	w       = &world{}
	n       = 300
	small   = 2
	v       = vec{1, 2, 3}
	ints    = make([]int, 100)
	keptInt *int
)

//go:noinline
func length(p *vec) float64 { return p.x + p.y + p.z }

//go:noinline
func follow(p *vec) { w.focus = p }

//go:noinline
func same(p *vec) *vec { return p }
