package usage

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const anyType = ""

// A checker reports on the calls that take memory.
type checker struct {
	*Graph
	list *verdict.List
	hot  map[ir.Instruction]string
	seen map[demandKey]bool
}

// A demand is what a call that takes memory needs of an arena.
type demand struct {
	kind   finding.Kind
	take   ir.CallInstruction
	at     ir.Instruction // the innermost call on the way to take that is the user's
	typ    types.Type     // to be reserved
	waived bool
}

type demandKey struct {
	arena  ir.Value
	kind   finding.Kind
	at     ir.Instruction
	typ    string
	waived bool
}

// Check adds the findings noreset and noreserve. hot gives a root for each call that a frame can make.
func (g *Graph) Check(list *verdict.List, hot map[ir.Instruction]string) {
	g.noteSupplies()
	c := checker{g, list, hot, map[demandKey]bool{}}
	for _, take := range g.takes {
		call := take.Common()
		if hot[take] != "" {
			c.trace(demand{kind: finding.NoReset, take: take}, take, call.Args[0])
		}
		if op.OfCall(call) != op.Text {
			c.trace(demand{kind: finding.NoReserve, take: take, typ: call.StaticCallee().TypeArgs()[0]}, take, call.Args[0])
		}
	}
}

func (g *Graph) noteSupplies() {
	live := map[*ir.Function]bool{}
	// Code that nothing runs does not count, unless nothing is seen to make the arena either.
	counts := func(at ir.Instruction, o *origin) bool {
		return g.isLive(at.Parent(), live) || !g.isLive(o.call.Parent(), live)
	}
	for _, reset := range g.resets {
		for _, o := range g.at(reset.arena).origins {
			switch {
			case !counts(reset.at, o):
			case g.isSetUp(reset.at, o, map[*ir.Function]bool{}):
				o.resetAtSetUp = reset.at
			default:
				o.isReset = true
			}
		}
	}
	for _, site := range g.reserves {
		for _, o := range g.at(site.Common().Args[0]).origins {
			if counts(site, o) {
				g.reserve(o, site)
			}
		}
	}
	for _, o := range g.made {
		options := g.at(o.call.Call.Args[len(o.call.Call.Args)-1])
		o.reserved[anyType] = o.reserved[anyType] || options.open
		for _, option := range options.origins {
			g.reserve(o, option.call)
		}
	}
}

// reserve gives an arena the type argument of a call.
func (g *Graph) reserve(o *origin, site ir.CallInstruction) {
	instances, complete := g.reservedBy(site)
	o.reserved[anyType] = o.reserved[anyType] || !complete
	for _, t := range instances {
		o.reserved[typeid.Of(t)] = true
	}
}

func (g *Graph) reservedBy(site ir.CallInstruction) (all []types.Type, complete bool) {
	return g.instances(site.Common().StaticCallee().TypeArgs()[0], site.Parent(), map[instanceKey]bool{})
}

// trace follows the arena of a demand from an instruction back through parameters, one caller at a time.
func (c *checker) trace(d demand, from ir.Instruction, arena ir.Value) {
	if d.typ != nil && !typeid.IsGeneric(d.typ) && !op.HoldsPointers(d.typ) {
		return
	}
	if d.at == nil && c.list.CanHold(from) {
		d.at = from
	}
	d.waived = d.waived || c.list.Waives(d.kind, from)
	key := demandKey{arena, d.kind, d.at, "", d.waived}
	if d.typ != nil {
		key.typ = typeid.Of(d.typ)
	}
	if c.seen[key] || d.at != nil && (d.typ == nil || !typeid.IsGeneric(d.typ)) && c.isMet(d, c.at(arena).origins) {
		return
	}
	c.seen[key] = true
	switch arena := arena.(type) {
	case *ir.Phi:
		for _, edge := range arena.Edges {
			c.trace(d, from, edge)
		}
	case *ir.Parameter:
		c.traceCallers(d, arena)
	default:
		c.judge(d, from, c.at(arena))
	}
}

// isMet reports whether every one of some arenas has what is demanded.
func (c *checker) isMet(d demand, origins []*origin) bool {
	return !slices.ContainsFunc(origins, func(o *origin) bool { return !o.meets(d) })
}

func (o *origin) meets(d demand) bool {
	return o.anyAlias(func(o *origin) bool {
		if d.kind == finding.NoReset {
			return o.lost || o.isReset
		}
		return o.lost || o.reserved[anyType] || o.reserved[typeid.Of(d.typ)]
	})
}

func (c *checker) traceCallers(d demand, param *ir.Parameter) {
	fn := param.Parent()
	fromEnd := len(fn.Params) - slices.Index(fn.Params, param)
	callers := c.callers[fn]
	isCold := func(by caller) bool { return c.hot[by.site] == "" }
	if hot := slices.DeleteFunc(slices.Clone(callers), isCold); d.kind == finding.NoReset && len(hot) > 0 && !c.prog.Source.IsMarked(fn) {
		callers = hot
	}
	for _, by := range callers {
		site, call, outer := by.site, by.call, d
		if callee := call.StaticCallee(); callee != nil && d.typ != nil {
			outer.typ = typeArguments(fn, callee).Apply(d.typ)
		}
		if fromEnd <= len(call.Args) {
			c.trace(outer, site, call.Args[len(call.Args)-fromEnd])
		}
	}
}

// judge reports a demand that none of the arenas in a node meets. If only some do, they may be those
// that get here.
func (c *checker) judge(d demand, from ir.Instruction, p *node) {
	if p.open || len(p.origins) == 0 {
		return
	}
	if d.at == nil {
		d.at = c.ownCaller(from.Parent(), map[*ir.Function]bool{})
	}
	wanted := []types.Type{nil}
	if d.typ != nil {
		wanted, _ = c.instances(d.typ, from.Parent(), map[instanceKey]bool{})
	}
	for _, d.typ = range wanted {
		if d.at != nil && (d.typ == nil || op.HoldsPointers(d.typ)) && !slices.ContainsFunc(p.origins, func(o *origin) bool { return o.meets(d) }) {
			c.list.Add(d.kind, d.at, d.waived, func() finding.Finding { return c.describe(d, p.origins[0]) })
		}
	}
}

// ownCaller returns a place in the user's code that leads to a function of a library, or nil.
func (c *checker) ownCaller(fn *ir.Function, seen map[*ir.Function]bool) ir.Instruction {
	if seen[fn] {
		return nil
	}
	seen[fn] = true
	for _, referrer := range c.flow.Referrers(source.Outermost(fn)) {
		if c.list.CanHold(referrer) {
			return referrer
		}
		if at := c.ownCaller(referrer.Parent(), seen); at != nil {
			return at
		}
	}
	return nil
}
