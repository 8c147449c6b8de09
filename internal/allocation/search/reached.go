package search

import "github.com/zeroalloc/zeroalloc/internal/load/machine"

// Reached returns the functions that a search has checked, with those under them that never allocate, which
// it skipped.
func (s *Searcher) Reached(r *Result) []*machine.Func {
	var funcs []*machine.Func
	seenFuncs, seenBodies := map[*machine.Func]bool{}, map[*machine.Body]bool{}
	var visit func(*machine.Body)
	enter := func(f *machine.Func) {
		if _, isLeaf := f.Leaf(); !isLeaf && f.IsAllocationFree() {
			visit(f.Body())
		}
	}
	visit = func(body *machine.Body) {
		if seenBodies[body] || s.policy.Cold(body.Of) != nil {
			return
		}
		if seenBodies[body] = true; !seenFuncs[body.Of] {
			seenFuncs[body.Of] = true
			funcs = append(funcs, body.Of)
		}
		for _, inner := range body.Inlined {
			if inner.IsAllocationFree() {
				visit(inner)
			}
		}
		for _, c := range body.Calls {
			if c.Callee != nil {
				enter(c.Callee)
			}
		}
	}
	for _, n := range r.Nodes {
		visit(n.Body)
	}
	for _, f := range r.Free {
		enter(f)
	}
	return funcs
}

// CountFunctions counts functions as the source has them, without wrappers and copies.
func CountFunctions(funcs []*machine.Func) int {
	starts := map[machine.SourceLine]bool{}
	for _, f := range funcs {
		if _, isLeaf := f.Leaf(); !isLeaf && !f.IsWrapper() {
			starts[f.SourceLine] = true
		}
	}
	return len(starts)
}
