package proof

import (
	"math"
	"math/bits"
)

// A wide is a signed 128-bit integer. It holds every int64 and uint64 with
// room to spare, so that reasoning about overflow does not itself overflow.
type wide struct {
	hi int64
	lo uint64
}

func wideOf(n int64) wide { return wide{n >> 63, uint64(n)} }

func powerOfTwo(n int) wide {
	if n < 64 {
		return wide{0, 1 << n}
	}
	return wide{1 << (n - 64), 0}
}

// infinity is greater than any bound that the solver derives.
func infinity() wide { return powerOfTwo(124) }

func (a wide) add(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return wide{a.hi + b.hi + int64(carry), lo}
}

func (a wide) plus(n int64) wide { return a.add(wideOf(n)) }
func (a wide) neg() wide         { return wide{^a.hi, ^a.lo}.plus(1) }
func (a wide) negative() bool    { return a.hi < 0 }

func (a wide) less(b wide) bool {
	return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo
}

func (a wide) times(n int64) wide {
	carry, lo := bits.Mul64(a.lo, uint64(n))
	return wide{a.hi*n + int64(a.lo)*(n>>63) + int64(carry), lo}
}

// over divides by a positive n, rounding down.
func (a wide) over(n int64) wide {
	if a.negative() {
		return a.neg().plus(n - 1).over(n).neg()
	}
	lo, _ := bits.Div64(uint64(a.hi%n), a.lo, uint64(n))
	return wide{a.hi / n, lo}
}

// saturated returns the nearest int64.
func (a wide) saturated() int64 {
	switch {
	case a == wideOf(int64(a.lo)):
		return int64(a.lo)
	case a.negative():
		return math.MinInt64
	}
	return math.MaxInt64
}

func lesser(a, b wide) wide {
	if a.less(b) {
		return a
	}
	return b
}

func greater(a, b wide) wide {
	if a.less(b) {
		return b
	}
	return a
}

// A span is an inclusive range of integers.
type span struct{ min, max wide }

func everything() span { return span{infinity().neg(), infinity()} }

func (s span) contains(t span) bool { return !t.min.less(s.min) && !s.max.less(t.max) }
func (s span) empty() bool          { return s.max.less(s.min) }
func (s span) interval() Interval   { return Interval{s.min.saturated(), s.max.saturated()} }
