package baseline

import (
	"fmt"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Filter returns the findings that the baseline does not cover, and the entries whose findings are gone.
// The message of a finding that resembles an entry says what is new about it.
func (b *File) Filter(findings []finding.Finding, scope Scope) (fresh []finding.Finding, gone []Entry) {
	m := b.match(findings)
	alike := map[key]int{}
	for _, e := range b.entries {
		alike[e.key()]++
	}
	for i, p := range m.pairs {
		f := findings[i]
		switch n := alike[p.found.key()]; {
		case p.covered:
			continue
		case p.known != nil:
			f.Message += fmt.Sprintf("; its class was %s in the baseline, and is now %s", p.known.class, f.Class)
		case n > 0:
			f.Message += fmt.Sprintf("; the baseline covers only %d like it in this function", n)
		}
		fresh = append(fresh, f)
	}
	for _, e := range m.unmatched {
		if b.judged(e, scope) {
			gone = append(gone, e)
		}
	}
	return fresh, gone
}

// A matching gives each entry to at most one finding.
type matching struct {
	pairs     []pair  // one for each finding
	unmatched []Entry // in the order of the file
}

type pair struct {
	found   Entry
	known   *Entry // nil if the finding is wholly new
	covered bool   // the finding is no worse than known
}

func (b *File) match(findings []finding.Finding) matching {
	free := map[key][]*Entry{}
	for i, e := range b.entries {
		free[e.key()] = append(free[e.key()], &b.entries[i])
	}
	var m matching
	for _, f := range findings {
		m.pairs = append(m.pairs, pair{found: b.entry(f)})
	}
	taken := map[*Entry]bool{}
	// The closest fit goes first, so that a mild finding does not take the entry of a worse one.
	anyAlike := func(Entry, Entry) bool { return true }
	for _, fits := range []func(known, found Entry) bool{Entry.equals, Entry.covers, anyAlike} {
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

func (e Entry) equals(found Entry) bool { return e.class == found.class && e.File == found.File }

func (e Entry) covers(found Entry) bool { return found.class >= e.class }
