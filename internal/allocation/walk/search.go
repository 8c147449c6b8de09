package walk

import (
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A search goes breadth first through the user's own code, from some roots.
type search struct {
	*Walker
	tally
	seen        map[searchKey]bool
	queue       []*ownVisit
	expeditions map[*expedition]bool

	failures  []failure
	tolerated map[*item]bool
	waived    map[*item]bool
}

type searchKey struct {
	state
	steady bool
}

// An ownVisit is a visit of the user's own code. If it was reached through other code, detour is the
// visit within that expedition.
type ownVisit struct {
	state
	root   *root
	from   *ownVisit
	via    *item // of from
	detour *visit
	depth  int
}

// A failure is an item of the user's code that allocates, itself or through the sites beyond it.
type failure struct {
	at     *ownVisit
	item   *item
	class  finding.Class
	beyond []foreignSite // nil for the item's own site
}

func (w *Walker) search(roots []*root) *search {
	s := &search{Walker: w, seen: map[searchKey]bool{}, expeditions: map[*expedition]bool{}, tolerated: map[*item]bool{}, waived: map[*item]bool{}}
	for _, r := range roots {
		s.enqueue(&ownVisit{state: state{node: r.start, scope: r.scope}, root: r})
	}
	for i := 0; i < len(s.queue) && w.legs <= w.MaxLegs; i++ {
		v := s.queue[i]
		if v.node.frame != nil && !v.waiver.hidesAll() {
			s.checked = append(s.checked, v.node)
		}
		items := w.itemsOf(v.node)
		w.loader.prefetch(items)
		for _, it := range items {
			s.inspect(v, it)
		}
	}
	return s
}

func (s *search) enqueue(v *ownVisit) {
	if key := (searchKey{v.state, v.root.steady}); !s.seen[key] {
		s.seen[key] = true
		s.queue = append(s.queue, v)
	}
}

func (v *ownVisit) fails(class finding.Class) bool { return class == finding.Always || !v.root.steady }

func (s *search) inspect(v *ownVisit, it *item) {
	s.hidden = false
	under := s.waiverAt(v.state, it, &s.tally)
	if it.site != nil {
		switch class := s.siteClass(v.state, it); {
		case under.hides(it.site.kind):
			s.hidden = true
		case v.fails(class):
			s.failures = append(s.failures, failure{v, it, class, nil})
		default:
			s.tolerated[it] = true
		}
	}
	var beyond []foreignSite
	var returns []comeback
	for _, e := range it.edges {
		for _, next := range s.cross(v.state, under, it, e, &s.tally) {
			if next.node.own {
				s.enqueue(&ownVisit{next, v.root, v, it, nil, v.depth + 1})
				continue
			}
			ex := s.explore(searchKey{next, v.root.steady})
			s.absorb(ex)
			returns = append(returns, ex.returns...)
			for _, site := range ex.sites {
				if v.fails(site.class) {
					beyond = append(beyond, site)
				} else {
					s.tolerated[it] = true
				}
			}
		}
	}
	if len(beyond) > 0 {
		worst := slices.MinFunc(beyond, func(a, b foreignSite) int { return int(a.class) - int(b.class) })
		s.failures = append(s.failures, failure{v, it, worst.class, beyond})
	}
	// A library that formats or encodes may call the methods of any type. While the call is a finding
	// anyway, those of types that it was not given would only be noise; once it is not, they count.
	for _, back := range returns {
		if !back.guessed || len(beyond) == 0 || s.passedBy(it).holds(back.node.env.Fn) {
			s.enqueue(&ownVisit{back.state, v.root, v, it, back.visit, v.depth + 1})
		}
	}
	if s.hidden {
		s.waived[it] = true
	}
}

func (s *search) absorb(ex *expedition) {
	s.hidden = s.hidden || ex.hidden
	if !s.expeditions[ex] {
		s.expeditions[ex] = true
		s.checked = append(s.checked, ex.checked...)
		s.directives = append(s.directives, ex.directives...)
	}
}
