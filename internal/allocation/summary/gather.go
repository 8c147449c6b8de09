package summary

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
)

// A Tally gathers what some verdicts rest on, each summary once.
type Tally struct {
	Nodes       []*sites.Node
	Free        []*machine.Func // targets of dynamic calls that never allocate
	Waivers     []*directive.Placed
	Claims      []Claimed
	Assumptions []steady.Assumption
	Hot         steady.Hot

	seen map[*summary]bool
}

// Add adds a verdict.
func (t *Tally) Add(v Verdict) {
	if v.Witness != nil {
		for _, step := range v.Witness.Path {
			t.Nodes = append(t.Nodes, step.To)
		}
	}
	if t.seen == nil {
		t.seen = map[*summary]bool{}
	}
	for queue := slices.Clone(v.settled); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if t.seen[s] {
			continue
		}
		t.seen[s] = true
		t.add(s)
		for _, a := range s.arcs {
			if a.to != nil {
				queue = append(queue, a.to.summaries[s.class])
			}
		}
	}
}

func (t *Tally) add(s *summary) {
	t.Waivers, t.Assumptions = append(t.Waivers, s.waivers...), append(t.Assumptions, s.assumes...)
	state := s.state
	if state.isWaived() {
		return
	}
	if t.Claims = append(t.Claims, s.claims...); state.node != nil {
		t.Nodes = append(t.Nodes, state.node)
	} else {
		t.Free = append(t.Free, state.targets.Free...)
	}
	if s.class != finding.Always {
		return
	}
	if state.node == nil {
		t.Hot.Unread = append(t.Hot.Unread, state.targets.Free...)
		return
	}
	if state.node.Func != nil {
		t.Hot.Funcs = append(t.Hot.Funcs, state.node.Func)
	}
	for _, a := range s.arcs {
		t.AddCall(a.item, a.to.targets, !a.to.isWaived() && len(a.to.summaries[s.class].waivers) == 0)
	}
}

// AddCall records a call in a steady frame, and whether the search has read all its targets.
func (t *Tally) AddCall(call *sites.Item, targets *sites.Targets, isRead bool) {
	switch {
	case isRead && call.Instr != nil:
		if t.Hot.Calls == nil {
			t.Hot.Calls = map[ir.Instruction]bool{}
		}
		t.Hot.Calls[call.Instr] = true
	case !isRead && (call.IsDynamic() || call.Instr == nil):
		for _, e := range targets.Edges {
			if e.Guess == nil {
				t.Hot.Unread = append(t.Hot.Unread, e.Body.Of)
			}
		}
	}
}
