package ranking

import (
	"go/token"
	"path/filepath"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A tree is the dominator tree of a graph whose contexts are merged, so that a function has one node. That only
// adds ways, so to take a function away settles at least the findings that it dominates.
type tree struct {
	nodes    []*finding.Node // the first is the caller of all roots
	children [][]int
	isRoot   map[int]bool
}

func newTree(g finding.Graph) *tree {
	type identity struct {
		role    finding.Role
		name    string
		pos     token.Position
		finding finding.Key
	}
	t := &tree{nodes: []*finding.Node{{Role: finding.Start}}, isRoot: map[int]bool{}}
	merged, index := map[identity]int{}, map[*finding.Node]int{}
	for _, n := range g {
		id := identity{n.Role, n.Func, n.Pos, n.Finding}
		if n.Role != finding.Start && (merged[id] == 0 || n.Role == finding.Junction) {
			merged[id], t.nodes = len(t.nodes), append(t.nodes, n)
		}
		index[n] = merged[id]
	}
	succs := make([][]int, len(t.nodes))
	for _, n := range g {
		for _, e := range n.Edges {
			succs[index[n]] = append(succs[index[n]], index[e.To])
		}
	}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !t.isRoot[i] {
			if t.isRoot[i] = true; i == 0 || t.nodes[i].Role == finding.Junction {
				queue = append(queue, succs[i]...)
			}
		}
	}
	idom, order := controlflow.Dominators(succs)
	t.children = make([][]int, len(t.nodes))
	for _, i := range order[1:] {
		t.children[idom[i]] = append(t.children[idom[i]], i)
	}
	return t
}

// A libraryCut gathers the calls of one function of other code.
type libraryCut struct {
	Tally
	first       *finding.Node
	isEntered   bool // a call of it is above the node at hand, and counts all that is under that
	hasManyDirs bool
	callsBack   bool
}

// cuts returns a waiver for each function that is the only way to several findings.
func cuts(g finding.Graph, open map[finding.Key]Tally) (all []Suggestion) {
	t := newTree(g)
	var libraries []*libraryCut
	byName := map[string]*libraryCut{}
	for _, n := range g {
		if n.Role != finding.Library {
			continue
		}
		if byName[n.Func] == nil {
			byName[n.Func] = &libraryCut{first: n}
			libraries = append(libraries, byName[n.Func])
		}
		l := byName[n.Func]
		l.hasManyDirs = l.hasManyDirs || filepath.Dir(n.Pos.Filename) != filepath.Dir(l.first.Pos.Filename)
		l.callsBack = l.callsBack || slices.ContainsFunc(n.Edges, func(e finding.Edge) bool { return e.To.Role != finding.Failure })
	}
	// visit returns the findings under a node, and the most that a waiver further down settles.
	var visit func(int) (under Tally, narrower int)
	visit = func(i int) (under Tally, narrower int) {
		n := t.nodes[i]
		if n.Role == finding.Failure {
			return open[n.Finding], 0
		}
		l := byName[n.Func]
		isOutermost := n.Role == finding.Library && !l.isEntered
		if isOutermost {
			l.isEntered = true
		}
		for _, child := range t.children[i] {
			more, most := visit(child)
			under.add(more)
			narrower = max(narrower, most)
		}
		switch {
		case isOutermost:
			l.isEntered = false
			l.add(under)
		case n.Role != finding.Function && n.Role != finding.Literal || t.isRoot[i] || under.Settles < 2:
			return under, narrower
		case 10*narrower > 9*under.Settles: // it would hide more code, and settle hardly more
			return under, narrower
		default:
			all = append(all, cold(n, under))
		}
		return under, under.Settles
	}
	visit(0)
	for _, l := range libraries {
		if l.Settles >= 2 {
			all = append(all, l.suggestion())
		}
	}
	return all
}

func cold(n *finding.Node, under Tally) Suggestion {
	s := Suggestion{
		Directive: "//hot:cold " + n.Func + " -- off the frame path", Subject: n.Label, Pos: n.Pos, Tally: under, isUnfit: under.EveryFrame > 0,
		Advice: "reached only through " + n.Label + "; right if that runs on events, and not on most frames",
	}
	if n.Role == finding.Literal {
		s.Directive, s.Where = "//hot:cold -- off the frame path", AboveLine
	}
	return s
}

// suggestion is a trust where one will do. That hides no callback, and holds only for a package and its importers.
func (l *libraryCut) suggestion() Suggestion {
	s := cold(l.first, l.Tally)
	if l.callsBack {
		s.Advice = "reached only through " + l.first.Label + ", which calls your code back; right if it does so only on events"
		return s
	}
	if s.Advice = "calls of " + l.first.Label + "; replace them, or waive them if they are rare"; !l.hasManyDirs {
		s.Directive, s.Where = "//hot:trust "+l.first.Func+" -- off the frame path", InPackage
	}
	return s
}
