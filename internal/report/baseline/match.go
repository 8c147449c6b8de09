package baseline

import (
	"fmt"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Filter returns the findings of a report that the baseline does not cover, with one for each new call that
// leads to a finding which it does. The message of a finding that resembles an entry says what is new about it.
// It also counts the findings that are hidden, and returns the entries whose findings are gone.
func (b *File) Filter(r finding.Report, scope Scope) (fresh []finding.Finding, hidden int, gone []Entry) {
	var found []Entry
	for _, f := range r.Findings {
		found = append(found, b.entry(f))
	}
	calls := b.hotCalls(r.Graph)
	for _, c := range calls {
		found = append(found, c.Entry)
	}
	m := b.match(found)
	coverUnknownTargets(r.Findings, m.pairs)
	alike := map[key][]Entry{}
	for _, e := range b.entries {
		alike[e.key()] = append(alike[e.key()], e)
	}
	for i, f := range r.Findings {
		switch p := m.pairs[i]; {
		case p.covered:
			hidden++
			continue
		case p.known != nil:
			f.Message += fmt.Sprintf("; its class was %s in the baseline, and is now %s", p.known.class, f.Class)
		case slices.ContainsFunc(alike[p.found.key()], func(e Entry) bool { return e.isLike(p.found) }):
			f.Message += fmt.Sprintf("; the baseline covers only %d like it in this function", len(alike[p.found.key()]))
		}
		fresh = append(fresh, f)
	}
	for _, e := range m.unmatched {
		if e.isFinding() && b.judged(e, scope) {
			gone = append(gone, e)
		}
	}
	return finding.Sort(append(fresh, b.newCalls(r, calls, m)...)), hidden, gone
}

// coverUnknownTargets hides the finding that a call has targets which cannot be followed, if an entry of
// format 1 covers the others. That format has one entry for all that is under a call.
func coverUnknownTargets(findings []finding.Finding, pairs []pair) {
	covered := map[finding.Key]finding.Class{}
	for i, f := range findings {
		if p := pairs[i]; p.covered && p.known.form == library && p.known.anyCaller {
			covered[finding.Key{Pos: f.Pos, Expr: f.Expr}] = p.known.class
		}
	}
	for i, f := range findings {
		if class, ok := covered[finding.Key{Pos: f.Pos, Expr: f.Expr}]; ok && pairs[i].known == nil && finding.Allocations.Has(f.Kind) && f.Class >= class {
			pairs[i].covered = true
		}
	}
}

// A matching gives each entry of the file to at most one that was found.
type matching struct {
	pairs     []pair  // one for each that was found
	unmatched []Entry // in the order of the file
}

type pair struct {
	found   Entry
	known   *Entry // nil if what was found is wholly new
	covered bool   // it is no worse than known
}

func (b *File) match(found []Entry) matching {
	free := map[key][]*Entry{}
	for i, e := range b.entries {
		free[e.key()] = append(free[e.key()], &b.entries[i])
	}
	var m matching
	for _, e := range found {
		m.pairs = append(m.pairs, pair{found: e})
	}
	taken := map[*Entry]bool{}
	// The closest fit goes first, so that a mild finding does not take the entry of a worse one.
	for _, fits := range []func(known, found Entry) bool{Entry.equals, Entry.coversSame, Entry.covers, Entry.isLike} {
		for i := range m.pairs {
			p := &m.pairs[i]
			if p.known != nil {
				continue
			}
			candidates := free[p.found.key()]
			if j := slices.IndexFunc(candidates, func(e *Entry) bool { return fits(*e, p.found) }); j >= 0 {
				p.known, p.covered = candidates[j], candidates[j].covers(p.found)
				taken[p.known] = true
				candidates[j] = candidates[0]
				free[p.found.key()] = candidates[1:]
			}
		}
	}
	for i, e := range b.entries {
		if !taken[&b.entries[i]] {
			m.unmatched = append(m.unmatched, e)
		}
	}
	return m
}

// isLike leaves out the kind of a call into other code, which is that of whichever site is its witness.
func (e Entry) isLike(found Entry) bool {
	if e.form == library || found.form == library {
		return finding.Allocations.Has(e.Kind) && finding.Allocations.Has(found.Kind)
	}
	return e.Kind == found.Kind
}

func (e Entry) covers(found Entry) bool {
	return e.isLike(found) && found.class >= e.class && (e.inLoop || !found.inLoop)
}

func (e Entry) coversSame(found Entry) bool { return e.form == found.form && e.covers(found) }

func (e Entry) equals(found Entry) bool {
	return e.coversSame(found) && e.class == found.class && e.inLoop == found.inLoop && e.File == found.File
}
