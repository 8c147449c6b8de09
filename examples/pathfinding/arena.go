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
}

func NewArena(seed uint64) *Arena {
	// Pasted from WriteSizing, after a minute of seed 42.
	a := arena.NewArena(24400, arena.WithSpill())
	arena.Reserve[*unit](a, 175)
	arena.Reserve[sprite](a, 145)
	return &Arena{world: newWorld(seed), scratch: a}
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
	var open frontier = arena.Push(a, nil, s.start())
	for len(open) > 0 {
		var best cell
		if best, open = open.pop(); best == u.at {
			break
		}
		for _, c := range best.neighbours() {
			if found, ok := s.improve(c, best); ok {
				open = arena.Push(a, open, found)
				open.siftUp()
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
		id := arena.PadLeft(a, arena.FormatInt(a, u.id), 3, '0')
		label := arena.Concat(a, "#", id, ": ", arena.FormatInt(a, u.distance), " to go")
		list = arena.Push(a, list, sprite{u.pos(), label})
	}
	seconds := arena.FormatFloat(a, float64(g.frame)/60, 1)
	status := arena.Concat(a, seconds, " s, ", arena.FormatInt(a, len(visible)), " in view")
	return arena.Push(a, list, sprite{g.camera, status})
}

// WriteSizing reports how much of the arena the frames so far have needed.
func (g *Arena) WriteSizing(w io.Writer) error { return g.scratch.WriteSizing(w) }
