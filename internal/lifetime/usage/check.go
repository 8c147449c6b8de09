package usage

import (
	"fmt"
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
			o.isReset = o.isReset || counts(reset.at, o)
		}
	}
	for _, site := range g.reserves {
		call := site.Common()
		instances, complete := g.instances(call.StaticCallee().TypeArgs()[0], site.Parent(), map[instanceKey]bool{})
		for _, o := range g.at(call.Args[0]).origins {
			if !counts(site, o) {
				continue
			}
			o.reserved[anyType] = o.reserved[anyType] || !complete
			for _, t := range instances {
				o.reserved[typeid.Of(t)] = true
			}
		}
	}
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
	isCold := func(site ir.CallInstruction) bool { return c.hot[site] == "" }
	if hot := slices.DeleteFunc(slices.Clone(callers), isCold); d.kind == finding.NoReset && len(hot) > 0 && !c.prog.Source.IsMarked(fn) {
		callers = hot
	}
	for _, site := range callers {
		call, outer := site.Common(), d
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
	for _, m := range c.referrers[source.Name(fn)] {
		if c.list.CanHold(m.at) {
			return m.at
		}
		if at := c.ownCaller(m.at.Parent(), seen); at != nil {
			return at
		}
	}
	return nil
}

func (c *checker) describe(d demand, o *origin) finding.Finding {
	maker := o.calls[len(o.calls)-1]
	made := c.list.Line(maker)
	chain := []finding.Step{c.list.Step(maker, "%s makes the arena")}
	if d.at != ir.Instruction(d.take) {
		chain = append(chain, c.list.Step(d.at, "%s is called"))
	}
	chain = append(chain, c.list.Step(d.take, "%s takes memory from it"))
	reset, reserve := "Reset", "Reserve"
	if op.OfCall(&o.call.Call) == op.NewRotation {
		reset, reserve = "Next", "ReserveEach"
	}
	if d.kind == finding.NoReset {
		return finding.Finding{
			Message: fmt.Sprintf("%s takes memory in every frame from the arena made at %s, which nothing resets (hot via %s)", verdict.Quote(d.at), made, c.hot[d.take]),
			Root:    c.hot[d.take], Chain: chain,
			Remedy: fmt.Sprintf("call %s on it at the start or the end of each frame", reset),
		}
	}
	name := types.TypeString(d.typ, func(pkg *types.Package) string {
		if pkg.Path() == o.call.Parent().Pkg.Pkg.Path() {
			return ""
		}
		return pkg.Name()
	})
	return finding.Finding{
		Message: fmt.Sprintf("%s panics: %s holds pointers, and the arena made at %s has no %s for it", verdict.Quote(d.at), name, made, reserve),
		Chain:   chain,
		Remedy:  fmt.Sprintf("add arena.%s[%s](…, n) after %s", reserve, name, made),
	}
}
