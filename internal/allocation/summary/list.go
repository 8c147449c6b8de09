package summary

import (
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Sites returns every site under an entry, of the classes from worst to mildest: the worst first, and within
// a class the nearest. The witnesses have no paths. A guess by the standard library, which may format or
// encode any type in the program, stands as one unknown site.
func (l *Library) Sites(entry *State, worst, mildest finding.Class) []*Witness {
	var all []*Witness
	seen, listed := map[*State]bool{}, map[*sites.Item]bool{}
	var queues [finding.OnError + 1][]func(finding.Class)
	put := func(class finding.Class, work func(finding.Class)) { queues[class] = append(queues[class], work) }
	var visit func(s *State, via *sites.Item, class finding.Class)
	list := func(it *sites.Item, site *sites.Site, s *State, class finding.Class) {
		if site != nil && !s.hidden.Has(site.Kind) && !listed[it] {
			listed[it], all = true, append(all, &Witness{Item: it, Site: site, Class: class})
		}
	}
	visit = func(s *State, via *sites.Item, class finding.Class) {
		if seen[s] || s.isWaived() || s.summaries[mildest] != nil {
			return
		}
		if seen[s] = true; s.node == nil {
			for _, e := range s.targets.Edges {
				waiver, _ := l.waiverOf(s, e)
				switch {
				case waiver != nil || l.isOwn(e) || l.policy.Tolerates(e.Body.Of) != nil && via != nil && l.policy.Tolerates(via.In.Body.Of) == nil:
				case e.Guess != nil && via != nil && via.In.Pkg.Tier() == source.Standard:
					list(via, sites.GuessSite(), s, class)
				default:
					l.loader.ask(e.Body.Of)
					put(max(class, e.Class), func(class finding.Class) {
						for _, n := range l.x.Follow(e) {
							visit(l.state(stateKey{node: n, hidden: s.hidden, scope: s.scope}), nil, class)
						}
					})
				}
			}
			return
		}
		for _, it := range l.x.Items(s.node) {
			put(max(class, l.x.Claim(it).Rule.Class()), func(class finding.Class) {
				under := stateKey{hidden: s.hidden}
				for _, allow := range it.Allows {
					under.hidden |= allow.Kinds
				}
				if list(it, l.x.Site(it), &State{stateKey: under}, class); l.x.Targets(it) != nil {
					visit(l.Entry(it, under.hidden, s.scope), it, class)
				}
			})
		}
	}
	visit(entry, nil, worst)
	for class := worst; class <= mildest; class++ {
		for i := 0; i < len(queues[class]); i++ {
			queues[class][i](class)
		}
	}
	return all
}
