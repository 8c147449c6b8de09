package search

import (
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
)

// A Call is an item of a visit, with the visits that it leads to.
type Call struct {
	From    *Visit
	Item    *sites.Item
	Callees *Callees
}

// Callees are shared by the calls that share their targets, so that m calls of n targets take m+n records.
type Callees struct{ List []Callee }

// A Callee is a visit, with the way to it from one call.
type Callee struct {
	To     *Visit
	Detour []summary.Step // through other code, which ends in the call Last
	Last   *sites.Item
}

// keepCall records a call, if that was asked for. Unless its callees are known, they are the visits that are
// enqueued next.
func (s *Searcher) keepCall(r *Result, from *Visit, it *sites.Item, known *Callees) *Callees {
	if !s.KeepCalls {
		return nil
	}
	if known == nil {
		known = new(Callees)
		r.callees = known
	}
	r.Calls = append(r.Calls, Call{from, it, known})
	return known
}

// IsCertain reports whether the call of an outcome is certain to allocate, so that no //hot:tolerate passes it.
func (s *Searcher) IsCertain(o Outcome) bool {
	return o.Witness.IsCertain || s.library.IsCertain(o.entry)
}
