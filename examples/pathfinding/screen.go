package pathfinding

import (
	"cmp"

	"github.com/zeroalloc/zeroalloc/examples/internal/checksum"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// A sprite is one entry of a draw list.
type sprite struct {
	pos   vec.Vec
	label string
}

// A screen stands where a renderer would. It reads all of a draw list, and keeps none of it.
type screen struct{ sum checksum.Sum }

func (s *screen) draw(list []sprite) {
	for _, sp := range list {
		s.sum.AddVec(sp.pos)
		s.sum.AddText(sp.label)
	}
}

func backToFront(a, b *unit) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.id, b.id))
}
