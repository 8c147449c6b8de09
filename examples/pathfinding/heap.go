package pathfinding

import (
	"fmt"
	"slices"
)

// Heap makes its scratch memory as it needs it, and leaves it to the collector.
type Heap struct{ *world }

func NewHeap(seed uint64) *Heap { return &Heap{newWorld(seed)} }

// Update plays and draws one frame.
func (g *Heap) Update() {
	planners := g.advance()
	for i := range planners {
		g.plan(&planners[i])
	}
	g.screen.draw(g.drawList())
}

func (g *Heap) plan(u *unit) {
	s := search{terrain: g.terrain, unit: u, visits: make([]visit, len(g.terrain))}
	open := frontier{s.start()}
	for len(open) > 0 {
		var best cell
		if best, open = open.pop(); best == u.at {
			break
		}
		for _, c := range best.neighbours() {
			if found, ok := s.improve(c, best); ok {
				open = append(open, found)
				open.siftUp()
			}
		}
	}
	s.finish()
}

func (g *Heap) drawList() []sprite {
	var visible []*unit
	for i := range g.units {
		if u := &g.units[i]; g.inView(u) {
			visible = append(visible, u)
		}
	}
	slices.SortFunc(visible, backToFront)

	list := make([]sprite, 0, len(visible)+1)
	for _, u := range visible {
		list = append(list, sprite{u.pos(), fmt.Sprintf("#%03d: %d to go", u.id, u.distance)})
	}
	status := fmt.Sprintf("%.1f s, %d in view", float64(g.frame)/60, len(visible))
	return append(list, sprite{g.camera, status})
}

// A frontier is a binary heap of candidates. container/heap would box each one that is pushed or popped,
// and so make this version look worse than it need be.
type frontier []candidate

// siftUp restores the order after a candidate has been appended.
func (f frontier) siftUp() {
	for i := len(f) - 1; i > 0; {
		parent := (i - 1) / 2
		if !morePromising(f[i], f[parent]) {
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
		if child+1 < len(f) && morePromising(f[child+1], f[child]) {
			child++
		}
		if child >= len(f) || !morePromising(f[child], f[i]) {
			return best, f
		}
		f[i], f[child] = f[child], f[i]
		i = child
	}
}
