package proof

import "slices"

// maxRows bounds the inequalities kept at one time. Dropping one only weakens
// the result.
const maxRows = 200

// goalAtom is, after renumbering, the atom that is at least the goal.
const goalAtom atom = 0

// An eliminator solves systems of inequalities. It only keeps its buffers from
// one to the next.
type eliminator struct {
	atoms      []atom // by new number
	numbers    []atom // by atom: its new number, or 0
	box        []span // by new number: what the rows of one atom say
	rows       []row  // of two atoms or more
	infeasible bool
	work       int

	products     []product
	uses         [][2]int
	lower, upper []linear
}

type row struct {
	linear
	hash     uint64
	equation bool // its negation is a row too
}

// minimize returns a lower bound of goal over the integer solutions of facts:
// infinity if it finds that there are none, and its negation if it finds no
// bound. It names the goal with a new atom and removes every other by
// Fourier-Motzkin elimination. The work done is taken from fuel.
func (x *eliminator) minimize(goal linear, facts []linear, fuel *int) wide {
	if *fuel <= 0 {
		*fuel--
		return infinity().neg()
	}
	x.load(goal, facts)
	for !x.infeasible && len(x.rows) > 0 && x.work <= *fuel {
		if a, equation, ok := x.equation(); ok {
			x.substitute(a, equation)
		} else {
			x.eliminate(x.cheapest())
		}
	}
	*fuel -= x.work
	if x.infeasible {
		return infinity()
	}
	return x.box[goalAtom].min
}

// load renumbers the atoms densely, in the same order, and adds the rows.
func (x *eliminator) load(goal linear, facts []linear) {
	x.rows, x.products, x.box, x.infeasible, x.work = x.rows[:0], x.products[:0], x.box[:0], false, 0
	x.atoms = append(x.atoms[:0], -1)
	note := func(l linear) {
		for _, p := range l.products {
			if missing := int(p.atom) + 1 - len(x.numbers); missing > 0 {
				x.numbers = append(x.numbers, make([]atom, missing)...)
			}
			if x.numbers[p.atom] == 0 {
				x.numbers[p.atom], x.atoms = -1, append(x.atoms, p.atom)
			}
		}
	}
	renumbered := func(l linear) linear {
		start := len(x.products)
		for _, p := range l.products {
			x.products = append(x.products, product{x.numbers[p.atom], p.coef})
		}
		return linear{x.products[start:], l.constant}
	}
	note(goal)
	for _, fact := range facts {
		note(fact)
	}
	slices.Sort(x.atoms)
	x.box = append(x.box, everything())
	for n, a := range x.atoms[1:] {
		x.numbers[a], x.box = atom(n+1), append(x.box, everything())
	}
	x.add(x.combine(unknown(goalAtom), 1, renumbered(goal), -1))
	for _, fact := range facts {
		x.add(renumbered(fact))
	}
	for _, a := range x.atoms[1:] {
		x.numbers[a] = 0
	}
}

// hash is linear, so the hash of a negated row is the negated hash.
func hash(l linear) (h uint64) {
	for _, p := range l.products {
		n := uint64(p.atom+1) * 0x9e3779b97f4a7c15
		h += (n ^ n>>29) * 0xbf58476d1ce4e5b9 * uint64(p.coef)
	}
	return h
}

// add takes in a fact, unless the others plainly imply it.
func (x *eliminator) add(l linear) {
	x.work++
	switch l = l.tightened(); {
	case !l.modest():
	case l.fixed():
		x.infeasible = x.infeasible || l.constant.negative()
	case len(l.products) == 1:
		s := &x.box[l.products[0].atom]
		if l.products[0].coef > 0 {
			s.min = greater(s.min, l.constant.neg())
		} else {
			s.max = lesser(s.max, l.constant)
		}
		x.infeasible = x.infeasible || s.empty()
	case !x.inBox(l):
		x.addRow(row{linear: l, hash: hash(l)})
	}
}

func (x *eliminator) inBox(l linear) bool {
	return !l.lowest(func(a atom) span { return x.box[a] }).negative()
}

func (x *eliminator) addRow(r row) {
	same := -1
	for i := range x.rows {
		switch other := &x.rows[i]; other.hash {
		case r.hash:
			if slices.Equal(other.products, r.products) {
				if !r.constant.less(other.constant) {
					return
				}
				same = i
			}
		case -r.hash:
			if sum := x.combine(other.linear, 1, r.linear, 1); sum.fixed() {
				x.infeasible = x.infeasible || sum.constant.negative()
				r.equation = sum.constant == wide{}
			}
		}
	}
	if same >= 0 {
		x.rows[same] = r
	} else if len(x.rows) < maxRows {
		x.rows = append(x.rows, r)
	}
}

func (x *eliminator) combine(l linear, a int64, m linear, b int64) linear {
	start := len(x.products)
	x.products = appendSum(x.products, l.products, a, m.products, b)
	return linear{x.products[start:], l.constant.times(a).add(m.constant.times(b))}
}

// equation finds a sum that is exactly zero, with an atom to solve it for.
func (x *eliminator) equation() (atom, linear, bool) {
	for _, r := range x.rows {
		for _, p := range r.products {
			switch s := x.box[p.atom]; {
			case p.atom == goalAtom:
			case s.min == s.max:
				return p.atom, unknown(p.atom).sub(exactly(s.min)), true
			case r.equation && abs(p.coef) == 1:
				return p.atom, x.combine(r.linear, p.coef, linear{}, 0), true
			}
		}
	}
	return 0, linear{}, false
}

// cheapest finds the atom whose elimination adds the fewest rows.
func (x *eliminator) cheapest() (best atom) {
	x.uses = append(x.uses[:0], make([][2]int, len(x.box))...)
	for _, r := range x.rows {
		for _, p := range r.products {
			if p.coef > 0 {
				x.uses[p.atom][0]++
			} else {
				x.uses[p.atom][1]++
			}
		}
	}
	least := 0
	for a, n := range x.uses {
		if atom(a) != goalAtom && n[0]+n[1] > 0 && (best == goalAtom || n[0]*n[1] < least) {
			best, least = atom(a), n[0]*n[1]
		}
	}
	return best
}

// extract moves all that bounds a into lower and upper.
func (x *eliminator) extract(a atom) {
	x.work += len(x.rows) / 8
	x.lower, x.upper = x.lower[:0], x.upper[:0]
	rest := x.rows[:0]
	for _, r := range x.rows {
		switch c := r.coef(a); {
		case c == 0:
			rest = append(rest, r)
		case x.inBox(r.linear):
		case c > 0:
			x.lower = append(x.lower, r.linear)
		default:
			x.upper = append(x.upper, r.linear)
		}
	}
	x.rows = rest
	x.products = append(x.products, product{a, 1}, product{a, -1})
	ends := x.products[len(x.products)-2:]
	if l := (linear{ends[:1], x.box[a].min.neg()}); l.modest() {
		x.lower = append(x.lower, l)
	}
	if l := (linear{ends[1:], x.box[a].max}); l.modest() {
		x.upper = append(x.upper, l)
	}
	x.box[a] = everything()
}

// substitute removes a, whose coefficient in the equation is 1.
func (x *eliminator) substitute(a atom, equation linear) {
	x.extract(a)
	for _, rows := range [][]linear{x.lower, x.upper} {
		for _, l := range rows {
			x.add(x.combine(l, 1, equation, -l.coef(a)))
		}
	}
}

// eliminate removes a by putting each of its lower bounds under each upper one.
func (x *eliminator) eliminate(a atom) {
	x.extract(a)
	for _, l := range x.lower {
		for _, u := range x.upper {
			x.add(x.combine(l, -u.coef(a), u, l.coef(a)))
		}
	}
}
