package proof

import (
	"math/big"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// mayHaveRoom reports whether it is worth looking for a proof that s has spare
// capacity when at runs. For most appends nothing hints at any, and a search
// that fails costs the most. A wrong answer loses a proof and no more.
func (e *engine) mayHaveRoom(s *term, at ir.Instruction) bool {
	h := hints{engine: e, seen: map[*term]bool{}}
	if e.outline(e.root.fn).takesCap || h.sized(s) {
		return true
	}
	// A condition on the way may have asked a helper about it.
	return slices.ContainsFunc(e.factsBefore(e.root, at).window(e.facts), func(f *fact) bool {
		mentions := e.factMentions(f)
		return has(mentions, e.topic(callTopic)) && intersect(mentions, &h.sources)
	})
}

// hints collects the terms that a slice comes from.
type hints struct {
	*engine
	seen    map[*term]bool
	sources big.Int
}

// sized reports whether s always starts out as a slice whose capacity is known
// to be more than its length.
func (h *hints) sized(s *term) bool {
	if h.seen[s] || len(h.seen) > h.facts {
		return true
	}
	h.seen[s] = true
	add(&h.sources, s)
	add(&h.sources, h.holder(s))
	s.unsized = s.unsized || !h.startsSized(s)
	return !s.unsized
}

func (h *hints) startsSized(s *term) bool {
	switch {
	case s.kind == merged:
		j := s.junction
		if !j.readable() || j.callee != nil && h.outline(j.callee.fn).takesCap {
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
	case *ir.Load:
		if h.boundsOfVariable(origin) != nil {
			return true
		}
	case *ir.Parameter:
		if h.Param != nil {
			b := h.Param(origin)
			return b.Room > 0 || b.Cap > b.Len.Min
		}
	}
	return s.kind == sliced
}

// checksCap reports whether the function takes a capacity, or asks a helper of
// its package that does.
func (e *engine) checksCap() bool {
	return e.outline(e.root.fn).takesCap || anyCall(e.root.fn, func(call *ir.Call) bool {
		callee := call.Call.StaticCallee()
		if callee == nil || callee.Signature.Results().Len() != 1 {
			return false
		}
		if callee.Origin() != nil {
			callee = callee.Origin()
		}
		if callee.Pkg != e.root.fn.Pkg {
			return false
		}
		helper := e.body(&call.Call)
		return helper != nil && e.outline(helper).takesCap
	})
}
