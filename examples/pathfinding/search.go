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

// A frontier is a binary heap of candidates. container/heap would box each one that is pushed or popped.
type frontier []candidate

// siftUp restores the order after a candidate has been appended.
func (f frontier) siftUp() {
	for i := len(f) - 1; i > 0; {
		parent := (i - 1) / 2
		if f[parent].estimate <= f[i].estimate {
			return
		}
		f[i], f[parent] = f[parent], f[i]
		i = parent
	}
}

// pop returns the most promising cell, and the frontier without it.
func (f frontier) pop() (cell, frontier) {
	best, last := f[0].cell, len(f)-1
	f[0] = f[last]
	f = f[:last]
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < len(f) && f[child+1].estimate < f[child].estimate {
			child++
		}
		if child >= len(f) || f[i].estimate <= f[child].estimate {
			return best, f
		}
		f[i], f[child] = f[child], f[i]
		i = child
	}
}
