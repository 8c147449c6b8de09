package pathfinding

import (
	"io"
	"slices"

	"github.com/zeroalloc/zeroalloc/arena"
)

// Arena takes its scratch memory from a frame arena.
type Arena struct {
	*world
	scratch *arena.Arena
	open    *arena.Heap[candidate]
}

func NewArena(seed uint64) *Arena {
	// Pasted from WriteSizing, after a minute of seed 42.
	a := arena.NewArena(23040, arena.WithSpill())
	arena.Reserve[*unit](a, 175)
	arena.Reserve[sprite](a, 153)
	// A cell becomes a candidate at most once from each side.
	return &Arena{world: newWorld(seed), scratch: a, open: arena.NewHeap(4*cells, morePromising)}
}

// Update plays and draws one frame.
//
//hot:frame
func (g *Arena) Update() {
	defer g.scratch.Reset()

	planners := g.advance()
	for i := range planners {
		g.plan(&planners[i])
	}
	g.screen.draw(g.drawList())
}

func (g *Arena) plan(u *unit) {
	a := g.scratch
	// Every search of the frame uses the same bytes, so the arena need only hold the largest.
	defer a.Rewind(a.Mark())

	s := search{terrain: g.terrain, unit: u, visits: arena.MakeSlice[visit](a, cells, cells)}
	g.open.Clear()
	for best, ok := s.start(), true; ok && best.cell != u.at; best, ok = g.open.Pop() {
		for _, c := range best.cell.neighbours() {
			if found, ok := s.improve(c, best.cell); ok {
				g.open.Push(found)
			}
		}
	}
	s.finish()
}

// drawList returns memory that is valid until the end of the frame, labels included.
func (g *Arena) drawList() []sprite {
	a := g.scratch
	var visible []*unit
	for i := range g.units {
		if u := &g.units[i]; g.inView(u) {
			visible = arena.Push(a, visible, u)
		}
	}
	slices.SortFunc(visible, backToFront)

	list := arena.MakeSlice[sprite](a, 0, len(visible)+1)
	for _, u := range visible {
		list = arena.Push(a, list, sprite{u.pos(), arena.Sprintf(a, "#%03d: %d to go", u.id, u.distance)})
	}
	status := arena.Sprintf(a, "%.1f s, %d in view", float64(g.frame)/60, len(visible))
	return arena.Push(a, list, sprite{g.camera, status})
}

// WriteSizing reports how much of the arena the frames so far have needed.
func (g *Arena) WriteSizing(w io.Writer) error { return g.scratch.WriteSizing(w) }
