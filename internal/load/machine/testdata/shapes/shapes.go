// Package shapes is a library of package game.
package shapes

var Sink any

type Shape interface {
	Area() int
	Scale(int)
}

type Square struct{ Side int }

func (s Square) Area() int    { return s.Side * s.Side }
func (s *Square) Scale(n int) { s.Side *= n }

// Unused is never in an interface.
type Unused struct{ n int }

func (u Unused) Area() int { return u.n }
func (u Unused) Scale(int) {}

// Field has a method like Shape's, and lacks the other.
type Field struct{ n int }

func (f Field) Area() int { return f.n }

// Plot has Shape's names, and another signature.
type Plot struct{ n int }

func (p Plot) Area() float64 { return float64(p.n) }
func (p Plot) Scale(int)     {}

type Box[T any] struct{ Items []T }

func (b *Box[T]) Area() int { return len(b.Items) }

//go:noinline
func (b *Box[T]) Scale(n int) { b.Items = make([]T, n) }

func NewSquare(side int) *Square {
	return &Square{side}
}

//go:noinline
func NeverCalled() { Sink = Unused{} }
