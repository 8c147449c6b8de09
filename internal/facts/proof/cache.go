package proof

import (
	"fmt"

	"honnef.co/go/tools/go/ir"
)

// A Cache holds what one Prover can take over from another. It changes no answer. The zero Cache is empty.
type Cache struct {
	outlines    map[*ir.Function]*outline
	transcripts map[contextKey]*transcript

	solver    eliminator
	spareRows [][]linear // for systems
}

// The sizes at which the maps of a Cache are emptied.
const (
	maxOutlines    = 1 << 12
	maxTranscripts = 1 << 14
)

func cached[K comparable, V any](all *map[K]*V, limit int, key K, create func() *V) *V {
	v := (*all)[key]
	if v == nil {
		if *all == nil || len(*all) == limit {
			*all = map[K]*V{}
		}
		v = create()
		(*all)[key] = v
	}
	return v
}

// borrowRows returns an empty list with room for most systems. It must be given to returnRows.
func (c *Cache) borrowRows() []linear {
	n := len(c.spareRows) - 1
	if n < 0 {
		return make([]linear, 0, 4*maxAtoms)
	}
	rows := c.spareRows[n]
	c.spareRows = c.spareRows[:n]
	return rows
}

func (c *Cache) returnRows(rows []linear) { c.spareRows = append(c.spareRows, rows[:0]) }

// A contextKey is all that may differ between the Contexts that share a Cache.
type contextKey struct {
	fn      *ir.Function
	facts   string // the bounds of the parameters, and the edges that are not taken
	isBrief bool
}

func (c Context) key(fn *ir.Function) contextKey {
	var facts []byte
	for i := 0; c.Param != nil && i < len(fn.Params); i++ {
		if b := c.Param(fn.Params[i]); b != Unbounded() {
			facts = fmt.Append(facts, i, b)
		}
	}
	for _, b := range fn.Blocks {
		for _, next := range b.Succs {
			if c.Taken != nil && !c.Taken(b, next) {
				facts = fmt.Appendf(facts, "%d-%d;", b.Index, next.Index)
			}
		}
	}
	return contextKey{fn, string(facts), c.Brief}
}
