package search

import (
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A waiver is what the directives on the way to a function hide there. Equal waivers are the same pointer,
// and nil hides nothing.
type waiver struct {
	kinds  finding.Kinds // its own and those of outer
	passed *sites.Passed // the user's callbacks that the waived call was given; they are not hidden
	outer  *waiver
	cold   bool // within a cold function of the user's, where even their other callbacks are off the path
}

func (v *waiver) hidden() finding.Kinds {
	if v == nil {
		return 0
	}
	return v.kinds
}

func (v *waiver) hides(kind finding.Kind) bool { return v.hidden().Has(kind) }

func (v *waiver) hidesAll() bool { return v.hidden() == finding.Allocations }

// hasCallbacks reports whether some of the user's code comes out from under v.
func (v *waiver) hasCallbacks() bool { return v != nil && (v.passed != nil || v.outer.hasCallbacks()) }

// waive returns outer, with more kinds hidden under a call.
func (s *Searcher) waive(outer *waiver, call *sites.Item, kinds finding.Kinds, cold bool) *waiver {
	v := waiver{kinds & finding.Allocations, nil, outer, cold}
	if outer != nil {
		v.kinds, v.cold = v.kinds|outer.kinds, v.cold || outer.cold
		if v.kinds == outer.kinds && v.cold == outer.cold {
			return outer // whatever it is passed is hidden by outer too, or comes out from under both
		}
	}
	if v.kinds == 0 {
		return nil
	}
	if s.passed[call] == nil {
		s.passed[call] = s.Passed(call, nil)
	}
	if !s.passed[call].IsEmpty() {
		v.passed = s.passed[call]
	}
	if s.waivers[v] == nil {
		s.waivers[v] = &v
	}
	return s.waivers[v]
}

// entering returns what is left of v in a function: a callback is outside the waiver it was passed under.
func (v *waiver) entering(fn *ir.Function) *waiver {
	left := v
	for ; v != nil; v = v.outer {
		if v.passed.Holds(fn) {
			left = v.outer
		}
	}
	return left
}
