package flock

import (
	"slices"

	"github.com/zeroalloc/zeroalloc/examples/vec"
)

const arcSamples = 32

// An approach is a cubic Bézier curve to a perch. Equal steps of a curve's parameter cover unequal
// distances, so it carries a table of lengths: an array, which needs no memory but the approach's own.
type approach struct {
	points  [4]vec.Vec
	lengths [arcSamples]float64 // from the start to parameter i/(arcSamples-1)
}

// lay makes a the curve that leaves from along vel, and comes down on the perch from above.
func (a *approach) lay(from, vel, perch vec.Vec) {
	const leadFrames, hoverHeight = 15, 25
	a.points = [4]vec.Vec{from, from.Plus(vel.Times(leadFrames)), perch.Minus(vec.Vec{Y: hoverHeight}), perch}
	previous := from
	for i := 1; i < arcSamples; i++ {
		p := a.point(float64(i) / (arcSamples - 1))
		a.lengths[i] = a.lengths[i-1] + p.Minus(previous).Len()
		previous = p
	}
}

func (a *approach) length() float64 { return a.lengths[arcSamples-1] }

// at returns the point that lies the given distance along the curve.
func (a *approach) at(distance float64) vec.Vec {
	i, _ := slices.BinarySearch(a.lengths[:], distance)
	switch i {
	case 0:
		return a.points[0]
	case arcSamples:
		return a.points[3]
	}
	within := (distance - a.lengths[i-1]) / (a.lengths[i] - a.lengths[i-1])
	return a.point((float64(i-1) + within) / (arcSamples - 1))
}

func (a *approach) point(t float64) vec.Vec {
	p := &a.points
	middle := p[1].Lerp(p[2], t)
	return p[0].Lerp(p[1], t).Lerp(middle, t).Lerp(middle.Lerp(p[2].Lerp(p[3], t), t), t)
}
