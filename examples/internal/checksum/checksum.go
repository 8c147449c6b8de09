// Package checksum condenses a game's state, to show that two versions of it agree.
package checksum

import (
	"math"

	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// A Sum depends on every value added, and on their order. The zero Sum is ready to use.
type Sum uint64

// Add mixes v into s.
func (s *Sum) Add(v uint64) {
	const golden = 0x9e3779b97f4a7c15
	mixed := (uint64(*s) ^ v + 1) * golden
	*s = Sum(mixed ^ mixed>>32)
}

func (s *Sum) AddInt(v int) { s.Add(uint64(v)) }

func (s *Sum) AddVec(v vec.Vec) {
	s.Add(math.Float64bits(v.X))
	s.Add(math.Float64bits(v.Y))
}

func (s *Sum) AddText(text string) {
	s.AddInt(len(text))
	for i := range len(text) {
		s.Add(uint64(text[i]))
	}
}
