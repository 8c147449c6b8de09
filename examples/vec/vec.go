// Package vec is the plane geometry that the examples share.
package vec

import "math"

// A Vec is a point or a direction. It is a value, so arithmetic on it never allocates.
type Vec struct{ X, Y float64 }

// Polar returns the vector with the given angle, in radians, and length.
func Polar(angle, length float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{cos * length, sin * length}
}

func (v Vec) Plus(w Vec) Vec      { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) Minus(w Vec) Vec     { return Vec{v.X - w.X, v.Y - w.Y} }
func (v Vec) Times(k float64) Vec { return Vec{v.X * k, v.Y * k} }
func (v Vec) LenSquared() float64 { return v.X*v.X + v.Y*v.Y }
func (v Vec) Len() float64        { return math.Sqrt(v.LenSquared()) }

// Within reports whether v is no further than radius from w.
func (v Vec) Within(radius float64, w Vec) bool { return v.Minus(w).LenSquared() <= radius*radius }

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec) Lerp(w Vec, t float64) Vec { return v.Plus(w.Minus(v).Times(t)) }

// AddScaled adds k times w to v, in place.
func (v *Vec) AddScaled(w Vec, k float64) {
	v.X += w.X * k
	v.Y += w.Y * k
}

// Scale multiplies v by k, in place.
func (v *Vec) Scale(k float64) {
	v.X *= k
	v.Y *= k
}

// ClampLen brings the length of v between least and most, in place. Zero has no direction, and stays zero.
func (v *Vec) ClampLen(least, most float64) {
	if length := v.Len(); length > 0 {
		v.Scale(min(max(length, least), most) / length)
	}
}
