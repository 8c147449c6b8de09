package proof

import (
	"cmp"
	"slices"
)

// maxRows bounds the inequalities kept after each elimination. Dropping one
// only weakens the result.
const maxRows = 250

// minimize returns a lower bound of goal over the integer solutions of facts:
// infinity if it finds that there are none, and its negation if it finds no
// bound. It names the goal with a new atom and removes every other by
// Fourier-Motzkin elimination. The work done is taken from fuel.
func minimize(goal linear, facts []linear, fuel *int) wide {
	rows, atoms := renumber(goal, facts)
	x := eliminator{box: make([]span, atoms), uses: make([][2]int, atoms), index: map[uint64]int{}}
	for {
		if *fuel -= len(rows); *fuel < 0 {
			return infinity().neg()
		}
		var feasible bool
		if rows, feasible = x.simplify(rows); !feasible {
			return infinity()
		}
		if a, equation, ok := x.equation(rows); ok {
			rows = substitute(rows, a, equation)
		} else if a, ok := x.cheapest(rows); ok {
			rows = eliminate(rows, a)
		} else {
			return x.box[goalAtom].min
		}
	}
}

// goalAtom is, after renumbering, the atom that is at least the goal.
const goalAtom atom = 0

// renumber returns facts, and one that defines goalAtom, over dense atoms.
func renumber(goal linear, facts []linear) (rows []linear, atoms int) {
	rows = append(make([]linear, 0, len(facts)+1), facts...)
	rows = append(rows, atMost(goal, unknown(-1)))
	var used []atom
	total := 0
	for _, row := range rows {
		total += len(row.products)
		for _, p := range row.products {
			if i, found := slices.BinarySearch(used, p.atom); !found {
				used = slices.Insert(used, i, p.atom)
			}
		}
	}
	products := make([]product, 0, total)
	for i, row := range rows {
		start := len(products)
		for _, p := range row.products {
			n, _ := slices.BinarySearch(used, p.atom)
			products = append(products, product{atom(n), p.coef})
		}
		rows[i].products = products[start:]
	}
	return rows, len(used)
}

// An eliminator holds what the last simplify learnt about the rows.
type eliminator struct {
	box   []span         // by atom: the bounds that rows of one atom give
	uses  [][2]int       // by atom: how many rows bound it below, and above
	index map[uint64]int // row by the hash of its products
}

// hash is linear, so the hash of a negated row is the negated hash.
func hash(l linear) (h uint64) {
	for _, p := range l.products {
		n := uint64(p.atom+1) * 0x9e3779b97f4a7c15
		h += (n ^ n>>29) * 0xbf58476d1ce4e5b9 * uint64(p.coef)
	}
	return h
}

// simplify drops, in place, rows that others plainly imply.
func (x *eliminator) simplify(rows []linear) (kept []linear, feasible bool) {
	for a := range x.box {
		x.box[a] = everything()
	}
	for i, row := range rows {
		row = row.tightened()
		if !row.modest() {
			row = linear{}
		}
		rows[i] = row
		if row.fixed() && row.constant.negative() {
			return nil, false
		}
		if len(row.products) == 1 {
			s := &x.box[row.products[0].atom]
			if row.products[0].coef > 0 {
				s.min = greater(s.min, row.constant.neg())
			} else {
				s.max = lesser(s.max, row.constant)
			}
			if s.empty() {
				return nil, false
			}
		}
	}
	if len(rows) > maxRows {
		slices.SortStableFunc(rows, func(a, b linear) int { return cmp.Compare(len(a.products), len(b.products)) })
	}
	clear(x.index)
	kept = rows[:0]
	for _, row := range rows {
		if len(row.products) != 1 && !row.lowest(func(a atom) span { return x.box[a] }).negative() {
			continue
		}
		h := hash(row)
		if i, ok := x.index[h]; ok && slices.Equal(kept[i].products, row.products) {
			kept[i].constant = lesser(kept[i].constant, row.constant)
		} else if len(kept) < maxRows {
			x.index[h] = len(kept)
			kept = append(kept, row)
		}
	}
	return kept, true
}

// equation finds a row that is exactly zero and has an atom to solve for.
func (x *eliminator) equation(rows []linear) (atom, linear, bool) {
	for _, row := range rows {
		i, ok := x.index[-hash(row)]
		if !ok || rows[i].constant != row.constant.neg() || !rows[i].add(row).fixed() {
			continue
		}
		for _, p := range row.products {
			if p.coef == 1 && p.atom != goalAtom {
				return p.atom, row, true
			}
		}
	}
	return 0, linear{}, false
}

// cheapest finds the atom whose elimination adds the fewest rows.
func (x *eliminator) cheapest(rows []linear) (best atom, ok bool) {
	clear(x.uses)
	for _, row := range rows {
		for _, p := range row.products {
			if p.coef > 0 {
				x.uses[p.atom][0]++
			} else {
				x.uses[p.atom][1]++
			}
		}
	}
	least := 0
	for a, n := range x.uses {
		if cost := n[0]*n[1] - n[0] - n[1]; atom(a) != goalAtom && n[0]+n[1] > 0 && (!ok || cost < least) {
			best, least, ok = atom(a), cost, true
		}
	}
	return best, ok
}

// substitute removes a, whose coefficient in the equation is 1.
func substitute(rows []linear, a atom, equation linear) []linear {
	for i, row := range rows {
		if c := row.coef(a); c != 0 {
			rows[i] = combine(row, 1, equation, -c)
		}
	}
	return rows
}

// eliminate removes a by putting each of its lower bounds under each upper one.
func eliminate(rows []linear, a atom) []linear {
	var lower, upper []linear
	rest := rows[:0]
	for _, row := range rows {
		switch c := row.coef(a); {
		case c > 0:
			lower = append(lower, row)
		case c < 0:
			upper = append(upper, row)
		default:
			rest = append(rest, row)
		}
	}
	for _, l := range lower {
		for _, u := range upper {
			rest = append(rest, combine(l, -u.coef(a), u, l.coef(a)))
		}
	}
	return rest
}
