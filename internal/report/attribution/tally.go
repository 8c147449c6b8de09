package attribution

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

// maxSites is how many of the lines that allocated a figure names.
const maxSites = 10

// A site is the line that made an allocation. The zero site is the line that is charged for it.
type site struct {
	pos       token.Position
	fn, label string
	via       finding.Step
}

// siteOf returns the last line of stack[from:]. The standard library allocates for its callers, so a site there
// comes with the nearest of them.
func siteOf(stack []call, from int) (s site) {
	for i, c := range slices.Backward(stack[from:]) {
		isStandard := c.Pkg != nil && c.Pkg.Standard || symbolPrefix(c.Name) == "runtime"
		if i == len(stack)-from-1 {
			s.pos, s.fn, s.label = c.position(), c.trustName(), c.label()
		} else if !isStandard {
			s.via = finding.Step{Pos: c.position(), Text: c.label()}
		}
		if !isStandard {
			break
		}
	}
	return s
}

// A tally adds up allocations. The zero tally has none.
type tally struct {
	finding.Cost
	sites map[site]finding.Cost
	kinds [finding.Closure + 1]int64 // objects
	roots []*search.Root             // that they were made under
}

func tallyOf[K comparable](tallies map[K]*tally, key K) *tally {
	if tallies[key] == nil {
		tallies[key] = new(tally)
	}
	return tallies[key]
}

func (t *tally) add(cost finding.Cost, at site) {
	if t.Add(cost); at == (site{}) || cost.Objects == 0 {
		return
	}
	if t.sites == nil {
		t.sites = map[site]finding.Cost{}
	}
	cost.Add(t.sites[at])
	t.sites[at] = cost
}

// kind returns the kind of most objects.
func (t *tally) kind() finding.Kind {
	return finding.Kind(slices.Index(t.kinds[:], slices.Max(t.kinds[:])))
}

func (t *tally) measured(p *heapprofile.Profile) *finding.Measured {
	m := &finding.Measured{Cost: t.Cost, Frames: p.Frames, Sampled: p.Sampled}
	busiest := slices.SortedFunc(maps.Keys(t.sites), func(a, b site) int {
		return cmp.Or(cmp.Compare(t.sites[b].Objects, t.sites[a].Objects), cmp.Compare(t.sites[b].Bytes, t.sites[a].Bytes),
			finding.ComparePos(a.pos, b.pos), finding.ComparePos(a.via.Pos, b.via.Pos), cmp.Compare(a.fn, b.fn), cmp.Compare(a.via.Text, b.via.Text))
	})
	for _, s := range busiest[:min(len(busiest), maxSites)] {
		m.Sites = append(m.Sites, finding.MeasuredSite{Cost: t.sites[s], Pos: s.pos, Func: s.fn, Label: s.label, Via: s.via})
	}
	return m
}
