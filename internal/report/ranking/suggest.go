package ranking

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// A Suggestion is a directive, with what it would do.
type Suggestion struct {
	Directive string // whole, with a reason
	Subject   string // the function, module or root that it is about
	Advice    string // when it is right
	Where     Placement
	Pos       token.Position
	Tally

	isUnfit bool // it says that code is off the frame path, which every frame runs
}

// A Placement says where a directive goes, given a position.
type Placement uint8

// The placements.
const (
	TopLevel   Placement = iota // of that file, or of any other of the user's
	InPackage                   // the top level of a file of that package
	AboveLine                   // on a line of its own
	PlainMarks                  // in place of each plain mark, of which that is the first
)

// A Tally counts the findings that a directive would settle. There may be more.
type Tally struct {
	Settles    int
	EveryFrame int // those among them whose sites are passed on every call of a root, or are measured to allocate often
}

func (t *Tally) add(more Tally) {
	t.Settles, t.EveryFrame = t.Settles+more.Settles, t.EveryFrame+more.EveryFrame
}

// suggest returns the directives that settle the most first, but last those that hide what every frame allocates.
func suggest(g finding.Graph, findings []Ranked) []Suggestion {
	open, tolerable := map[finding.Key]Tally{}, map[finding.Key]Tally{}
	for _, f := range findings {
		t := Tally{Settles: 1}
		if f.isEveryFrame() {
			t.EveryFrame = 1
		}
		if open[f.Key()] = t; !f.Measured.IsFrequent() {
			tolerable[f.Key()] = t
		}
	}
	all := slices.Concat(tolerances(g, tolerable), steadyMarks(g, tolerable), cuts(g, open))
	slices.SortStableFunc(all, func(a, b Suggestion) int {
		return cmp.Or(trueFirst(!a.isUnfit, !b.isUnfit), cmp.Compare(b.Settles, a.Settles))
	})
	return all
}

// unanimous returns the first failure of each open finding whose failures all agree on a property.
func unanimous[P comparable](g finding.Graph, open map[finding.Key]Tally, property func(failure *finding.Node) P) []*finding.Node {
	var failures []*finding.Node
	first, differs := map[finding.Key]*finding.Node{}, map[finding.Key]bool{}
	for _, n := range g {
		switch {
		case n.Role != finding.Failure || open[n.Finding].Settles == 0:
		case first[n.Finding] == nil:
			first[n.Finding], failures = n, append(failures, n)
		case property(n) != property(first[n.Finding]):
			differs[n.Finding] = true
		}
	}
	return slices.DeleteFunc(failures, func(n *finding.Node) bool { return differs[n.Finding] })
}

// tolerances returns a //hot:tolerate for each module with calls that are not certain to allocate.
func tolerances(g finding.Graph, open map[finding.Key]Tally) (all []Suggestion) {
	index := map[string]int{}
	for _, n := range unanimous(g, open, func(n *finding.Node) string { return n.Module }) {
		if n.Module == "" {
			continue
		}
		if _, ok := index[n.Module]; !ok {
			index[n.Module], all = len(all), append(all, Suggestion{
				Directive: "//hot:tolerate " + n.Module + "/... -- an engine, which -profile measures", Subject: n.Module, Pos: n.Pos,
				Advice: "calls into " + n.Module + " that allocate only on some paths; -profile tells which do",
			})
		}
		all[index[n.Module]].add(open[n.Finding])
	}
	return all
}

// steadyMarks returns the suggestion to make the plain roots steady, if that would settle anything.
func steadyMarks(g finding.Graph, open map[finding.Key]Tally) []Suggestion {
	s := Suggestion{Directive: "//hot:frame steady", Where: PlainMarks, Advice: "growth, set-up and errors, which stop in a steady state"}
	for _, n := range unanimous(g, open, func(n *finding.Node) bool { return n.Class == finding.Always }) {
		if n.Class != finding.Always {
			s.add(open[n.Finding])
		}
	}
	i := slices.IndexFunc(g, func(n *finding.Node) bool { return n.Role == finding.Start && !n.Steady })
	if i < 0 || s.Settles == 0 {
		return nil
	}
	s.Subject, s.Pos = g[i].Label, g[i].Pos
	return []Suggestion{s}
}
