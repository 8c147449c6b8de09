// Package ranking says where to start on many findings: which matter most, and which directives would settle
// the most. It takes about linear time in the size of the graph.
package ranking

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// maxLoops is how many loops around a finding are told apart, which keeps a recursion from counting for ever.
const maxLoops = 3

// countdownWeight is how many conditions a countdown stands for. If each of those holds on half the frames, this
// is a timer of about a second.
const countdownWeight = 6

// A Top is the start of both rankings.
type Top struct {
	Findings    []Ranked
	Suggestions []Suggestion
}

// A Ranked is a finding, with the way to it that has the fewest conditions.
type Ranked struct {
	finding.Finding
	finding.Nesting
	Certain bool     // it allocates whenever that way is taken
	Route   []string // the user's functions on that way; none if it is on no graph
}

// Best returns the n findings that matter most, and the n directives that would settle the most of them all.
func Best(n int, findings []finding.Finding, g finding.Graph) Top {
	ways := bestWays(g)
	ranked := make([]Ranked, len(findings))
	for i, f := range findings {
		ranked[i].Finding = f
		if w := ways[f.Key()]; w != nil {
			ranked[i].Nesting, ranked[i].Certain = w.Nesting, w.to.Certain
		}
	}
	suggestions := suggest(g, ranked)
	slices.SortStableFunc(ranked, compare)
	ranked = ranked[:min(n, len(ranked))]
	for i, r := range ranked {
		ranked[i].Route = ways[r.Key()].route()
	}
	return Top{ranked, suggestions[:min(n, len(suggestions))]}
}

// isEveryFrame reports whether nothing stands between a root and an allocation, or a profile shows as much.
func (r Ranked) isEveryFrame() bool {
	return r.Measured.IsFrequent() || r.Conditions == 0 && r.Class == finding.Always && r.Kind != finding.Unknown
}

// compare puts first what is no allocation, since that is a fault in memory or in the check itself.
func compare(a, b Ranked) int {
	costA, costB := cmp.Or(a.Measured, new(finding.Measured)), cmp.Or(b.Measured, new(finding.Measured))
	return cmp.Or(
		trueFirst(!finding.Allocations.Has(a.Kind), !finding.Allocations.Has(b.Kind)),
		cmp.Compare(costB.Objects, costA.Objects),
		cmp.Compare(costB.Bytes, costA.Bytes),
		cmp.Compare(a.Class, b.Class),
		compareNestings(a.Nesting, b.Nesting),
		trueFirst(a.Certain, b.Certain),
		trueFirst(a.Kind != finding.Unknown, b.Kind != finding.Unknown),
	)
}

func compareNestings(a, b finding.Nesting) int {
	weight := func(n finding.Nesting) int { return n.Conditions + (countdownWeight-1)*n.Countdowns }
	return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(b.Loops, a.Loops))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A way leads from a root to a node.
type way struct {
	finding.Nesting
	root, to *finding.Node
	from     *way
	number   int // in the order that ways are found, so that the shortest wins a tie
}

// route returns the root and the last functions on a way.
func (w *way) route() (labels []string) {
	if w == nil {
		return nil
	}
	for at := w; at.from != nil && len(labels) < 4; at = at.from {
		if at.to.Role != finding.Library && at.to.Label != "" {
			labels = slices.Compact(append(labels, at.to.Label))
		}
	}
	if len(labels) == 4 && labels[3] != w.root.Label {
		labels = append(labels[:2], "…")
	}
	labels = slices.Compact(append(labels, w.root.Label))
	slices.Reverse(labels)
	return labels
}

// bestWays returns the way to each finding that has the fewest conditions, and then the most loops. It is
// Dijkstra's search, in which a node is taken up again at most maxLoops times.
func bestWays(g finding.Graph) map[finding.Key]*way {
	best, ways := map[*finding.Node]*way{}, map[finding.Key]*way{}
	var queue wayHeap
	found := 0
	offer := func(w way) {
		if old := best[w.to]; old == nil || compareNestings(w.Nesting, old.Nesting) < 0 {
			found++
			w.number, best[w.to] = found, &w
			heap.Push(&queue, &w)
		}
	}
	for _, n := range g {
		if n.Role == finding.Start {
			offer(way{root: n, to: n})
		}
	}
	for len(queue) > 0 {
		w := heap.Pop(&queue).(*way)
		if best[w.to] != w {
			continue
		}
		for _, e := range w.to.Edges {
			next := way{Nesting: w.Plus(e.Nesting), root: w.root, to: e.To, from: w}
			next.Loops = min(next.Loops, maxLoops)
			offer(next)
		}
	}
	for _, n := range g {
		w, old := best[n], ways[n.Finding]
		if n.Role == finding.Failure && w != nil && (old == nil || cmp.Or(cmp.Compare(n.Class, old.to.Class), compareNestings(w.Nesting, old.Nesting)) < 0) {
			ways[n.Finding] = w
		}
	}
	return ways
}

type wayHeap []*way

func (h wayHeap) Len() int      { return len(h) }
func (h wayHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *wayHeap) Push(w any)   { *h = append(*h, w.(*way)) }

func (h wayHeap) Less(i, j int) bool {
	return cmp.Or(compareNestings(h[i].Nesting, h[j].Nesting), cmp.Compare(h[i].number, h[j].number)) < 0
}

func (h *wayHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
