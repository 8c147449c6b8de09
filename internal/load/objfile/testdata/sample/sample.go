// Package sample makes calls in many ways. It imports nothing from the standard library, so that it
// compiles for any target at once.
package sample

import "github.com/zeroalloc/zeroalloc/internal/load/objfile/testdata/sample/lib"

type Shape interface{ Area() int }

type Square struct{ side int }

func (s Square) Area() int { return lib.Opaque(s.side) * s.side }

type Framed struct {
	Shape
	margin [4]int
}

type Nested struct{ *Square }

var (
	Hook   func(int) int
	Shapes = []Shape{Square{}, &Square{}, Framed{}, &Framed{}, Nested{}}
)

func Leaf(a, b int) int { return a + b }

func InlinedAcrossPackages(n int) *int {
	lib.Sink = lib.Outer(n)
	return lib.Outer(n + 1)
}

func Indirect(s Shape, f func()) int {
	f()
	n := s.Area()
	f()
	f()
	n += lib.Opaque(n)
	return lib.Apply(Hook, n)
}

func IndirectLast(f func()) { f() }

func IndirectInBranches(fs []func(*int), p *int) {
	for i, f := range fs {
		if i%2 == 0 {
			f(p)
			lib.Sink = p
		} else {
			fs[i/len(fs)](nil)
		}
	}
}

func Closures(n int) func() func() int {
	return func() func() int {
		n++
		return func() int {
			return lib.Opaque(n)
		}
	}
}

func MethodValues(s Shape, q Square) (func() int, func() int) {
	return s.Area, q.Area
}

func OpenCodedDefer(f func()) (err any) {
	defer f()
	defer func() { err = recover() }()
	defer lib.Opaque(1)
	return nil
}

func DeferInLoop(n int) {
	for i := range n {
		defer lib.Opaque(i)
	}
	defer Hook(n)
}

func Goroutines(c chan int, done chan struct{}) int {
	go Hook(1)
	go func() { c <- 1 }()
	select {
	case n := <-c:
		return n
	case <-done:
		return 0
	}
}

//go:noinline
func Total[S Shape](shapes []S) (sum int) {
	for _, s := range shapes {
		sum += s.Area()
	}
	return sum
}

func Generics(squares []Square, pointers []*Square) int {
	squares = lib.Push(squares, Square{1})
	return Total(squares) + Total(pointers)
}

func RangeOverFunc(seq func(func(int) bool)) (all []int) {
	for i := range lib.Count(3) {
		all = append(all, i)
	}
	for i := range seq {
		defer lib.Opaque(i)
		if i > 9 {
			return all
		}
	}
	return nil
}

func Builtins(m map[string]int, b []byte, s string, v any) string {
	m[s]++
	for k := range m {
		delete(m, k)
	}
	switch v := v.(type) {
	case Shape:
		lib.Sink = v.Area()
	case string:
		lib.Sink = make([]int, len(v))
	}
	return s +
		string(b) +
		s[1:]
}

func Arithmetic(a, b int64, x float64) int64 {
	return a/b + int64(x) + int64(uint64(x))
}

// On wasm a division is a call that pushes no return address.
func IndirectThenDivision(f func(), a, b int64) int64 {
	if b == 0 {
		return 0
	}
	f()
	return a / b
}

func IndirectThenTruncation(f func() float64) int64 { return int64(f()) }

func WriteBarriers(p *struct{ a, b *int }, q *int) {
	p.a = q
	lib.Opaque(*q)
	p.b = p.a
}

func LargeCopy(to, from *[40]int) {
	*to = *from
	*from = [40]int{}
}

func LineDirective() *int {
//line generated.y:500
	return new(int)
}
