package escape

// Bounds on the library code under one call from the user's. Past either, the call may keep anything.
const (
	maxLibraryContexts = 2000
	maxLibraryFacts    = 200_000
)

// An outing is the library code under one call from the user's.
type outing struct {
	from            *call
	given           []*node
	contexts, facts int
	isAbandoned     bool
}

// abandon stops following an outing, and takes its call for one that cannot be seen.
func (o *outing) abandon(why string) {
	if !o.isAbandoned {
		o.isAbandoned = true
		o.from.later(func() { o.from.lose(o.given, why) })
	}
}

// admits counts a new fact, and reports whether the outing, which may be nil, is still followed.
func (o *outing) admits() bool {
	if o == nil {
		return true
	}
	if o.facts++; o.facts > maxLibraryFacts || o.contexts > maxLibraryContexts {
		o.abandon("more library code than is followed")
	}
	return !o.isAbandoned
}
