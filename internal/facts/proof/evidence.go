package proof

import (
	"math/big"

	"honnef.co/go/tools/go/ir"
)

// mayHaveRoom reports whether it is worth looking for a proof that s has spare
// capacity when at runs. For most appends nothing hints at any, and a search
// that fails costs the most. A wrong answer loses a proof and no more.
func (e *engine) mayHaveRoom(s *term, at ir.Instruction) bool {
	h := hints{engine: e}
	if takesCap(e.root.fn) || h.sized(s) {
		return true
	}
	// A condition on the way may have asked a helper about it.
	for l := e.factsBefore(e.root, at); l != nil; l = l.rest {
		if mentions := e.factMentions(l.fact); has(mentions, e.topic(callTopic)) && intersect(mentions, &h.sources) {
			return true
		}
	}
	return false
}

// hints collects the terms that a slice comes from.
type hints struct {
	*engine
	seen, sources big.Int
}

// sized reports whether s always starts out as a slice whose capacity is known
// to be more than its length.
func (h *hints) sized(s *term) bool {
	if has(&h.seen, s) {
		return true
	}
	add(&h.seen, s)
	add(&h.sources, s)
	add(&h.sources, h.holder(s))
	switch {
	case s.kind == merged:
		j := s.junction
		if !j.readable() || j.callee != nil && takesCap(j.callee.fn) {
			return j.readable()
		}
		all := true
		for arm := range j.arms() {
			all = (j.ruledOut(arm) || h.sized(s.incoming(arm))) && all
		}
		return all
	case s.source != nil:
		return h.sized(s.source)
	}
	switch origin := s.origin.(type) {
	case *ir.MakeSlice:
		return true
	case *ir.Parameter:
		if h.Param != nil {
			b := h.Param(origin)
			return b.Room > 0 || b.Cap > b.Len.Min
		}
	}
	return s.kind == sliced
}

func takesCap(fn *ir.Function) bool {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if call, ok := instr.(*ir.Call); ok && builtinName(&call.Call) == "cap" {
				return true
			}
		}
	}
	return false
}
