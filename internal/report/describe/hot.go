package describe

import (
	"go/token"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
)

// A HotFunc is a declared function of the user's that a root reaches.
type HotFunc struct {
	Pos  token.Position // the line that it starts on
	Root string
}

// HotUnder returns the functions that a root reaches, given a search from it alone.
func (d Describer) HotUnder(root *search.Root, r *search.Result) (hot []HotFunc) {
	seen := map[machine.SourceLine]bool{}
	for _, f := range d.Reached(r) {
		if d.Prog.IsOwn(f.Pkg) && program.HasSource(f) && !f.IsLiteral() && !seen[f.SourceLine] {
			seen[f.SourceLine] = true
			hot = append(hot, HotFunc{token.Position{Filename: d.Prog.FileOf(f), Line: f.Line}, root.Label})
		}
	}
	return hot
}
