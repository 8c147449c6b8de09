package disasm

import (
	"slices"
	"sort"
)

// maxPath is how many steps before a call are looked at.
const maxPath = 512

// A graph is the control flow between steps.
type graph struct {
	steps   []step
	sources map[int][]int // the jumps and branches to each step; -1 for a jump table
}

func newGraph(steps []step, entries []int) graph {
	g := graph{steps, map[int][]int{0: {-1}}}
	link := func(from, offset int) {
		to := g.find(offset)
		g.sources[to] = append(g.sources[to], from)
	}
	for i, s := range steps {
		if s.op == branch || s.op == jump {
			link(i, s.target)
		}
	}
	for _, offset := range entries {
		link(-1, offset)
	}
	return g
}

// find returns the first step at or after an offset.
func (g graph) find(offset int) int {
	return sort.Search(len(g.steps), func(i int) bool { return g.steps[i].offset >= offset })
}

// predecessor returns the step that always runs just before step i, or -1.
func (g graph) predecessor(i int) int {
	sources := g.sources[i]
	fallsThrough := i > 0 && g.steps[i-1].op != jump && g.steps[i-1].op != stop
	switch {
	case fallsThrough && len(sources) == 0:
		return i - 1
	case !fallsThrough && len(sources) == 1:
		return sources[0]
	}
	return -1
}

// stateBefore returns what holds whenever step i is about to run.
func (g graph) stateBefore(i int, word int64) *state {
	path := []int{i}
	for len(path) < maxPath {
		if i = g.predecessor(i); i < 0 || g.steps[i].op == call {
			break
		}
		path = append(path, i)
	}
	slices.Reverse(path)
	s := newState(word)
	for n, i := range path[:len(path)-1] {
		s.run(g.steps[i], path[n+1] != i+1)
	}
	return s
}
