package callgraph

import (
	"slices"

	"golang.org/x/tools/container/intsets"
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A question is what a trace collects. Both kinds go both ways through containers: from a load back to
// where the container is made, and from there forward to all its copies.
type question uint8

const (
	sources question = iota // where a func or interface value is made
	uses                    // where it is called or asserted
)

// A fact is a member of a node's set. The first few say why the set may lack something.
type fact = int

const (
	lost      fact = iota // a step is not modelled
	reflected             // package reflect may make or store the value
	cast                  // package unsafe may hide what is there
	anyType               // an interface is made of a type parameter
	open                  // the way leads through a name that some package exports
	uncalled              // or through a parameter of a function that nothing calls
	numFlags
)

// A funcValue is the fact that a func value is made.
type funcValue struct {
	fn      *ir.Function
	closure *ir.MakeClosure
	at      ir.Instruction
	once    bool
}

// A box is the fact that a value is converted to an interface.
type box struct {
	of ir.Value
	at ir.Instruction
}

// A gap is the fact that code outside the build may supply the value.
type gap struct {
	kind    Gap
	through string
}

// A node holds the facts of one step of a trace: its own, and those of the nodes that it includes.
type node struct {
	facts     intsets.Sparse
	unsent    *intsets.Sparse // what its includers and watchers have not been told of
	includers []*node
	watchers  []*watcher

	flow *flow // only for uses
}

// A flow is where the value of a node goes next.
type flow struct {
	next   []*node
	calls  []use // that it is an operand of
	lostIn []*source.Package
}

type watcher struct {
	seen   intsets.Sparse
	notify func(fact)
}

type nodeKey struct {
	question question
	step     any
}

// A solver keeps the graph. A node gets all its edges from its own expansion, so once the work lists are
// empty every node is final.
type solver struct {
	nodes      map[nodeKey]*node
	unexpanded []func()
	changed    []*node
	subjects   []any // a funcValue, box, gap or ir.Instruction for each fact
	factOf     map[any]fact
}

func newSolver() solver {
	return solver{nodes: map[nodeKey]*node{}, subjects: make([]any, numFlags), factOf: map[any]fact{}}
}

func (s *solver) fact(subject any) fact {
	f, ok := s.factOf[subject]
	if !ok {
		f = len(s.subjects)
		s.factOf[subject], s.subjects = f, append(s.subjects, subject)
	}
	return f
}

func (s *solver) insert(n *node, facts ...fact) {
	for _, f := range facts {
		if n.facts.Insert(f) {
			s.touch(n).Insert(f)
		}
	}
}

func (s *solver) union(n *node, facts *intsets.Sparse) {
	if !facts.SubsetOf(&n.facts) {
		n.facts.UnionWith(facts)
		s.touch(n).UnionWith(facts)
	}
}

func (s *solver) touch(n *node) *intsets.Sparse {
	if n.unsent == nil {
		n.unsent, s.changed = new(intsets.Sparse), append(s.changed, n)
	}
	return n.unsent
}

func (w *watcher) tell(facts *intsets.Sparse) {
	for _, f := range facts.AppendTo(nil) {
		if w.seen.Insert(f) {
			w.notify(f)
		}
	}
}

// solve expands all that it can before it propagates, so that facts travel in bulk.
func (s *solver) solve() {
	for len(s.unexpanded)+len(s.changed) > 0 {
		for i := 0; i < len(s.unexpanded); i++ {
			s.unexpanded[i]()
		}
		s.unexpanded = nil
		for len(s.changed) > 0 {
			round := s.changed
			s.changed = nil
			for _, n := range slices.Backward(round) {
				facts := n.unsent
				n.unsent = nil
				for _, includer := range n.includers {
					s.union(includer, facts)
				}
				for _, w := range n.watchers {
					w.tell(facts)
				}
			}
		}
	}
}

// A trace is a node that is being given its edges.
type trace struct {
	*Graph
	*node
	question question
}

// step returns the node for a step, which expand gives its edges when it is first asked for.
func (g *Graph) step(q question, step any, expand func(trace)) *node {
	key := nodeKey{q, step}
	n := g.nodes[key]
	if n == nil {
		n = new(node)
		if q == uses {
			n.flow = new(flow)
		}
		g.nodes[key] = n
		g.unexpanded = append(g.unexpanded, func() { expand(trace{g, n, q}) })
	}
	return n
}

// solved returns the final facts of a node.
func (g *Graph) solved(n *node) *intsets.Sparse {
	g.solve()
	return &n.facts
}

// include makes the facts of another node, which may be nil, those of this one too.
func (t trace) include(other *node) {
	if other != nil && other != t.node {
		other.includers = append(other.includers, t.node)
		t.union(t.node, &other.facts)
		t.leadsTo(other)
	}
}

func (t trace) leadsTo(other *node) {
	if t.flow != nil && other.flow != nil {
		t.flow.next = append(t.flow.next, other)
	}
}

func (t trace) follow(step any, expand func(trace)) { t.include(t.step(t.question, step, expand)) }

// watch calls notify with the subject of each fact of another node, and takes over what that may lack.
func (t trace) watch(other *node, notify func(subject any)) {
	w := &watcher{notify: func(f fact) {
		switch subject := t.subjects[f]; subject.(type) {
		case nil, gap:
			if f != anyType {
				t.add(f)
			}
		default:
			notify(subject)
		}
	}}
	other.watchers = append(other.watchers, w)
	w.tell(&other.facts)
}

func (t trace) add(facts ...fact) { t.insert(t.node, facts...) }

// lose notes a step within a function that is not modelled.
func (t trace) lose(within *ir.Function, why ...fact) {
	t.loseIn(t.prog.Source.PackageOf(within), why...)
}

func (t trace) loseIn(pkg *source.Package, why ...fact) {
	t.add(lost)
	t.add(why...)
	if t.flow != nil {
		t.flow.lostIn = append(t.flow.lostIn, pkg)
	}
}
