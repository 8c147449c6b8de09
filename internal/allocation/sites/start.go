package sites

import (
	"go/token"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// NewStart returns the node that stands for the caller of a root. Findings with no line in the user's code
// are placed at its items.
func NewStart(pkg *source.Package) *Node { return &Node{Pkg: pkg, Own: true, expanded: true} }

func (n *Node) startItem(pos token.Pos, targets *Targets) {
	it := n.newItem(nil, 0, static)
	it.Pos, it.targets, it.site = pos, targets, targets.site
}

// Start adds a call of a root's code, from a position.
func (n *Node) Start(pos token.Pos, funcs []*machine.Func) {
	targets := &Targets{Complete: true}
	for _, f := range funcs {
		targets.add(f.Entry(), Edge{memory: steady.RootMemory})
	}
	n.startItem(pos, targets)
}

// StartUnknown adds the reason why a root cannot be checked.
func (n *Node) StartUnknown(pos token.Pos, problem Problem, detail string) {
	n.startItem(pos, &Targets{site: unknown(problem, detail)})
}

// StartInstance adds a call of an instance of a generic root.
func (x *Expander) StartInstance(start *Node, pos token.Pos, instance *ir.Function) {
	t := targetOf(constprop.Value{Func: instance}, nil)
	targets := &Targets{Complete: true}
	for _, f := range x.Prog.Entries(t.declared, t.context.TypeArgs) {
		targets.add(f.Entry(), Edge{target: t, memory: steady.RootMemory})
	}
	start.startItem(pos, targets)
}

// Implementation returns the code of one thing that comes under a contract. Node.StartAt makes it a root's.
func (x *Expander) Implementation(c *callgraph.Contract, t callgraph.Target, within *ir.Function) (_ *Targets, compiled []*machine.Func) {
	d := x.newDispatcher(within, nil)
	d.contract, d.like.memory = c, steady.RootMemory
	d.call(&callgraph.Answer{Targets: []callgraph.Target{t}, Lost: true}, c.Method)
	for _, e := range d.Edges {
		compiled = append(compiled, e.Body.Of)
	}
	if compiled = append(compiled, d.Free...); len(compiled) == 0 && d.site == nil {
		return nil, nil
	}
	return d.Targets, compiled
}

// StartAt adds a call of some targets, from a position.
func (n *Node) StartAt(pos token.Pos, targets *Targets) { n.startItem(pos, targets) }
