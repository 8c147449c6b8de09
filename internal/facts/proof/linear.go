package proof

import "slices"

// An atom is an unknown integer: one measure of one term.
type atom int32

// A product is an atom times a coefficient other than zero.
type product struct {
	atom atom
	coef int64
}

// A linear is a sum of products, sorted by atom, and a constant. As a fact or
// a goal it says that the sum is at least zero. It is immutable.
type linear struct {
	products []product
	constant wide
}

// maxCoef keeps the combination of two modest linears far from overflow.
const maxCoef = 1 << 24

func number(n int64) linear  { return linear{constant: wideOf(n)} }
func exactly(n wide) linear  { return linear{constant: n} }
func unknown(a atom) linear  { return linear{products: []product{{a, 1}}} }
func (l linear) fixed() bool { return len(l.products) == 0 }

func (l linear) add(m linear) linear { return combine(l, 1, m, 1) }
func (l linear) sub(m linear) linear { return combine(l, 1, m, -1) }
func (l linear) times(n int64) linear {
	return combine(l, n, linear{}, 0)
}
func (l linear) plus(n int64) linear { return linear{l.products, l.constant.plus(n)} }

// atMost is the fact a <= b.
func atMost(a, b linear) linear { return b.sub(a) }

// below is the fact a < b.
func below(a, b linear) linear { return b.sub(a).plus(-1) }

// equal is the pair of facts that say a == b.
func equal(a, b linear) []linear { return []linear{atMost(a, b), atMost(b, a)} }

// within is the pair of facts that put l in s.
func within(l linear, s span) []linear {
	return []linear{atMost(exactly(s.min), l), atMost(l, exactly(s.max))}
}

// combine returns a*l + b*m.
func combine(l linear, a int64, m linear, b int64) linear {
	sum := linear{l.products, l.constant.times(a).add(m.constant.times(b))}
	if a != 1 || !m.fixed() {
		sum.products = appendSum(make([]product, 0, len(l.products)+len(m.products)), l.products, a, m.products, b)
	}
	return sum
}

func appendSum(sum, x []product, a int64, y []product, b int64) []product {
	for len(x)+len(y) > 0 {
		var p product
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].atom < y[0].atom:
			p, x = product{x[0].atom, a * x[0].coef}, x[1:]
		case len(x) == 0 || y[0].atom < x[0].atom:
			p, y = product{y[0].atom, b * y[0].coef}, y[1:]
		default:
			p, x, y = product{x[0].atom, a*x[0].coef + b*y[0].coef}, x[1:], y[1:]
		}
		if p.coef != 0 {
			sum = append(sum, p)
		}
	}
	return sum
}

func (l linear) coef(a atom) int64 {
	for _, p := range l.products {
		if p.atom == a {
			return p.coef
		}
	}
	return 0
}

func (l linear) same(m linear) bool {
	return l.constant == m.constant && slices.Equal(l.products, m.products)
}

// modest reports whether l may be combined further without overflow.
func (l linear) modest() bool {
	for _, p := range l.products {
		if abs(p.coef) > maxCoef {
			return false
		}
	}
	return abs(l.constant.hi) < 1<<30
}

// rewrite replaces all atoms at once.
func (l linear) rewrite(replace func(atom) linear) linear {
	sum := exactly(l.constant)
	for _, p := range l.products {
		sum = combine(sum, 1, replace(p.atom), p.coef)
	}
	return sum
}

// tightened divides the fact l by the common factor of its coefficients.
// Atoms are integers, so the constant may be rounded down.
func (l linear) tightened() linear {
	var factor int64
	for _, p := range l.products {
		if abs(p.coef) == 1 {
			return l
		}
		for n := abs(p.coef); n != 0; {
			factor, n = n, factor%n
		}
	}
	if factor <= 1 {
		return l
	}
	products := slices.Clone(l.products)
	for i := range products {
		products[i].coef /= factor
	}
	return linear{products, l.constant.over(factor)}
}

// lowest returns the least value of l when each atom ranges over its own span.
func (l linear) lowest(spanOf func(atom) span) wide {
	sum := l.constant
	for _, p := range l.products {
		s := spanOf(p.atom)
		end := s.min
		if p.coef < 0 {
			end = s.max
		}
		if abs(end.hi) > 1<<8 {
			return infinity().neg()
		}
		sum = sum.add(end.times(p.coef))
	}
	return sum
}

func abs(n int64) int64 { return max(n, -n) }
