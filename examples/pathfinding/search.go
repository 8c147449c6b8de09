package pathfinding

// A search is A* from a unit's goal back to the unit, so that the links it leaves point the way to walk.
type search struct {
	terrain terrain
	unit    *unit
	visits  []visit // one for each cell, zeroed
}

// A visit is the best way yet found from a cell to the goal.
type visit struct {
	cost    int16
	next    cell
	reached bool
}

// start returns the first candidate.
func (s *search) start() candidate {
	s.visits[s.unit.goal].reached = true
	return candidate{cell: s.unit.goal}
}

// improve records the step from c to next, unless c is a wall or has as cheap a way already.
func (s *search) improve(c, next cell) (candidate, bool) {
	cost := s.visits[next].cost + int16(s.terrain[next])
	v := &s.visits[c]
	if s.terrain[c] == wall || v.reached && v.cost <= cost {
		return candidate{}, false
	}
	*v = visit{cost: cost, next: next, reached: true}
	return candidate{cell: c, estimate: cost + int16(c.stepsTo(s.unit.at))}, true
}

// finish copies the start of the way to the unit. With no way, its distance is zero.
func (s *search) finish() {
	u := s.unit
	u.distance = 0
	for c := u.at; c != u.goal && s.visits[c].reached; u.distance++ {
		c = s.visits[c].next
		if u.distance < len(u.route) {
			u.route[u.distance] = c
		}
	}
}

// A candidate is a cell to explore, with a lower bound on the cost of a way through it.
type candidate struct {
	cell     cell
	estimate int16
}

// morePromising leaves no ties, so any priority queue explores the cells in the same order.
func morePromising(a, b candidate) bool {
	return int(a.estimate)*cells+int(a.cell) < int(b.estimate)*cells+int(b.cell)
}
