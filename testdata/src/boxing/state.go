// Package boxing holds conversions to interfaces.
package boxing

type vec struct{ x, y float64 }

type handle struct{ p *vec }

type code int

func (c code) Error() string { return "code" }

type shape interface{ area() float64 }

func (v vec) area() float64 { return v.x * v.y }

var (
	kept      any
	keptShape shape
	n              = 1000
	f              = 1.5
	b         byte = 200
	flag           = true
	text           = "some text"
	v              = vec{1, 2}
	p              = &vec{}
	ints           = []int{1}
	table          = map[any]int{1: 1}
	events         = make(chan any, 1)
	boxed     any  = vec{3, 4}
)

//go:noinline
func keep(x any) { kept = x }

//go:noinline
func isNil(x any) bool { return x == nil }

//go:noinline
func count(xs ...any) int { return len(xs) }

//go:noinline
func keepFirst(xs ...any) { kept = xs[0] }
