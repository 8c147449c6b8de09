// Package space drops balls into a Chipmunk space.
package space

import "github.com/jakecoffman/cp/v2"

// New returns a space with some balls in it.
func New(balls int) *cp.Space {
	s := cp.NewSpace()
	s.SetGravity(cp.Vector{Y: -100})
	for range balls {
		s.AddShape(cp.NewCircle(s.AddBody(cp.NewBody(1, 10)), 4, cp.Vector{}))
	}
	return s
}

// Advance allocates within the library.
//
//hot:frame steady
func Advance(s *cp.Space, seconds float64) { s.Step(seconds) }
