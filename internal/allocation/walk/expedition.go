package walk

import (
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// DefaultMaxLegs bounds the functions that all expeditions visit, each counted once for every one of them.
// That many take some gigabytes.
const DefaultMaxLegs = 4_000_000

// An expedition is a search of the code beyond a call that leaves the user's own.
type expedition struct {
	tally
	sites   []foreignSite
	returns []comeback
}

type foreignSite struct {
	at    *visit
	item  *item
	class finding.Class
}

// A comeback is a way from other code into the user's own again.
type comeback struct {
	*visit
	guessed bool // a library's call on the way has only a guess for its targets
}

// A leg is a state of an expedition.
type leg struct {
	state
	inLibrary bool // has passed code with source, and not only wrappers
	guessed   bool
}

type stop struct {
	leg
	visit *visit
}

// A crossing is an edge that has been put off.
type crossing struct {
	from  stop
	under *waiver
	item  *item
	edge  *edge
}

type explorer struct {
	*Walker
	*expedition
	steady bool
	seen   map[leg]bool
	queue  []stop

	next, guesses, tolerable []crossing
	worst                    finding.Class // of the sites so far
	tolerates                bool          // one of them is not of class always
}

// explore searches from a state outside the user's code, up to where that is entered again.
//
// Two sorts of edge are put off, because most of the code that a library can reach lies behind them and
// seldom changes the verdict. One is a guess by the standard library, which may format or encode any type
// in the program: it is followed only if no site of its class has been found, and otherwise stands as one
// unknown site. The other leads where a steady root tolerates everything, and one site there is enough.
// Likewise the standard library's appends get no proof once the verdict is as bad as it can be.
func (w *Walker) explore(start searchKey) *expedition {
	if ex := w.beyond[start]; ex != nil {
		return ex
	}
	x := &explorer{Walker: w, expedition: new(expedition), steady: start.steady, seen: map[leg]bool{}, worst: finding.OnError + 1}
	w.beyond[start] = x.expedition
	x.queue = []stop{{leg{state: start.state}, &visit{state: start.state}}}
	for {
		switch {
		case w.legs > w.MaxLegs:
			return x.expedition
		case len(x.queue) > 0:
			at := x.queue[0]
			x.queue = x.queue[1:]
			x.inspect(at)
		case len(x.next) > 0:
			for _, c := range x.next {
				x.cross(c)
			}
			x.next = nil
		case len(x.guesses) > 0:
			guesses := x.guesses
			x.guesses = nil
			for _, c := range guesses {
				x.settleGuess(c)
			}
		case len(x.tolerable) > 0 && !x.tolerates:
			c := x.tolerable[0]
			x.tolerable = x.tolerable[1:]
			x.cross(c)
		default:
			return x.expedition
		}
	}
}

func (x *explorer) settleGuess(c crossing) {
	if class := x.siteClass(c.from.state, c.item); class < x.worst {
		x.cross(c)
	} else if !c.under.hides(finding.Unknown) {
		x.sites = append(x.sites, foreignSite{c.from.visit, c.item.asGuess(), class})
	}
}

// asGuess returns a stand-in for all the guessed targets of an item.
func (it *item) asGuess() *item {
	if it.guess == nil {
		it.guess = &item{in: it.in, instr: it.instr, syntax: it.syntax, line: it.line,
			site: unknownSite("", "may call that method of any type", remedyWaive)}
	}
	return it.guess
}

func (x *explorer) inspect(at stop) {
	if !at.waiver.hidesAll() {
		x.checked = append(x.checked, at.node)
	}
	for _, it := range x.itemsOf(at.node) {
		under := x.waiverAt(at.state, it, &x.tally)
		switch {
		case it.site == nil:
		case it.isExcused != nil && x.worst != finding.Always && it.isExcused():
		case under.hides(it.site.kind):
			x.hidden = true
		default:
			class := x.siteClass(at.state, it)
			x.sites = append(x.sites, foreignSite{at.visit, it, class})
			x.worst, x.tolerates = min(x.worst, class), x.tolerates || class != finding.Always
		}
		for _, e := range it.edges {
			switch c := (crossing{at, under, it, e}); {
			case x.steady && max(at.class, x.class(it), e.class) != finding.Always:
				x.tolerable = append(x.tolerable, c)
			case !e.guessed || !at.node.pkg.Standard || x.prog.IsOwn(e.frame.Of.Pkg):
				x.loader.ask(e.frame.Of)
				x.next = append(x.next, c)
			case !under.hidesAll() || under.hasCallbacks():
				x.guesses = append(x.guesses, c)
			}
		}
	}
}

func (x *explorer) cross(c crossing) {
	for _, s := range x.Walker.cross(c.from.state, c.under, c.item, c.edge, &x.tally) {
		next := leg{s, c.from.inLibrary || c.from.node.env != nil, c.from.guessed}
		next.guessed = next.guessed || c.edge.guessed && next.inLibrary
		if s.node.own && next.inLibrary && !next.guessed && s.waiver != nil && !s.waiver.cold {
			next.waiver = nil // no waiver of a library's code hides the user's callback
		}
		if x.seen[next] || x.seen[leg{next.state, next.inLibrary, false}] {
			continue
		}
		x.seen[next] = true
		x.legs++
		if v := c.from.visit.next(c.item, next.state); s.node.own {
			x.returns = append(x.returns, comeback{v, next.guessed})
		} else {
			x.queue = append(x.queue, stop{next, v})
		}
	}
}
