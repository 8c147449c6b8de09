package proof

import "slices"

// maxNesting bounds the summaries that are being derived at one time.
const maxNesting = 24

// A summary holds the laws of a term that take proofs to find.
//
// Proving a loop's invariant means supposing it for the current turn. Whatever
// else is derived meanwhile may lean on that, and is forgotten as soon as the
// supposition changes.
type summary struct {
	rows  []linear
	leans uint32 // bit n: it rests on the unfinished summary at nesting n
}

// summarize returns the derived laws of t.
func (e *engine) summarize(t *term) []linear {
	if t.derive == nil || measuresOf(t.typ) == nil {
		return nil
	}
	if t.summary == nil {
		if e.nesting == maxNesting || e.isSmall || !e.spend(termCost) {
			return nil
		}
		e.summarizeSources(t)
	}
	if t.summary == nil { // even without fuel, so that its sources are not gone through again
		e.deriveSummary(t)
	}
	e.leans |= t.summary.leans
	return t.summary.rows
}

// summarizeSources starts with the terms that t derives from. Were it the other
// way round, a loop that carries one of them would find t unfinished.
func (e *engine) summarizeSources(t *term) {
	for _, m := range measuresOf(t.typ) {
		sources := []linear{t.from[m]}
		if t.kind == merged && t.junction.readable() && len(t.junction.arms()) > 1 {
			sources = e.anchors(t, m)
		}
		for _, source := range sources {
			for _, p := range e.trace(source, func(t *term) bool { return t.derive != nil }).products {
				earlier, _ := e.owner(p.atom)
				e.summarize(earlier)
			}
		}
	}
}

func (e *engine) deriveSummary(t *term) {
	self := uint32(1) << e.nesting
	s := &summary{leans: self}
	suppose := func(rows []linear) {
		s.rows = rows
		e.provisional = slices.DeleteFunc(e.provisional, func(other *term) bool {
			if other.summary.leans&self == 0 {
				return false
			}
			other.summary = nil
			return true
		})
	}
	outer := e.leans
	t.summary, e.leans = s, 0
	e.nesting++
	suppose(t.derive(suppose))
	e.nesting--
	s.leans, e.leans = e.leans&^self, outer
	if s.leans != 0 {
		e.provisional = append(e.provisional, t)
	}
}

// forgetProvisional has the summaries that rest on a supposition derived again.
func (e *engine) forgetProvisional() {
	for _, t := range e.provisional {
		t.summary = nil
	}
	e.provisional = nil
}
