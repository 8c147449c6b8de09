package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A call is a call instruction in a context.
type call struct {
	site
	common  *ir.CallCommon
	args    []*node
	result  *node
	callees []*context
	leaving *libraryCall
}

// A target is a function that a call runs, with what it gets.
type target struct {
	fn       *ir.Function // as the source names it
	types    func() typeid.Args
	args     []*node
	captured *node // field i is free variable i
}

func (s site) translateCall(instr ir.CallInstruction) {
	k := &call{site: s, common: instr.Common()}
	for _, arg := range k.common.Args {
		k.args = append(k.args, s.node(arg))
	}
	if v := instr.Value(); v != nil {
		k.result = s.node(v)
	}
	if !s.isCold && s.hot[instr] == "" {
		s.hot[instr] = s.root.label
	}
	callee, isStatic := k.common.Value.(*ir.Function)
	_, isGo := instr.(*ir.Go)
	switch {
	case isGo:
		for _, given := range append(k.args, s.node(k.common.Value)) {
			s.giveAway(given, spawned, "")
		}
	case source.Builtin(k.common) != "":
		k.builtin(k.common)
	case k.common.IsInvoke():
		k.invokeValue()
	case isStatic:
		k.run(target{fn: callee, types: func() typeid.Args { return s.typeArguments(callee) }, args: k.args})
	default:
		k.callValue(s.node(k.common.Value), k.args, k.common)
	}
}

// run follows a call now if the callee can take arena memory, and otherwise when it comes to matter.
func (k *call) run(t target) {
	switch f := op.Declared(t.fn); {
	case op.Of(f) != op.None && op.Of(f) != op.Rows:
		k.operate(op.Of(f), t)
	case f != nil && k.model(f, t):
	case k.Reach.MayTake(t.fn):
		k.enter(t)
	default:
		k.postpone(append(slices.Clip(t.args), t.captured), func() { k.enter(t) })
	}
}

// postpone calls follow once some of the given values carry, or what the call supplies is made to.
func (k *call) postpone(given []*node, follow func()) {
	if k.result == nil && !slices.ContainsFunc(given, func(n *node) bool { return n != nil && !n.isFinal }) {
		return
	}
	supply := &derivation{follow: follow}
	supplied := func(at path) fact { return fact{at, pointer{to: k.unfollowed}} }
	k.add(k.result, supplied(anywhere), supply, site{})
	filled := map[pointer]bool{}
	var fill func(*derivation)
	fill = func(t *derivation) {
		if o := t.to; o.kind == local && !filled[t.pointer] && !supply.isDemanded {
			filled[t.pointer] = true
			if o.fn == nil { // the variables of a closure can change, but not which they are
				k.add(o.contents, supplied(t.in.then(anywhere)), supply, site{})
			}
			o.contents.watch(fill)
		}
	}
	for _, n := range given {
		k.whenCarrying(n, func() { k.demand(supply) })
		n.watch(fill)
	}
}

func (k *call) enter(t target) {
	body := k.Program.Source.Body(t.fn)
	if body == nil {
		k.callExternal(t)
		return
	}
	var args typeid.Args
	if t.types != nil {
		args = t.types()
	}
	callee := k.calleeContext(body, args)
	if callee == nil {
		return
	}
	for i, param := range body.Params[:min(len(body.Params), len(t.args))] {
		k.move(t.args[i], "", callee.node(param), "", k.site)
	}
	for i, captured := range body.FreeVars {
		k.move(t.captured, field(i), callee.node(captured), "", site{})
	}
	if slices.Contains(k.callees, callee) {
		return
	}
	k.callees = append(k.callees, callee)
	callee.callers = append(callee.callers, k)
	for _, b := range body.Blocks {
		if exit, ok := b.Control().(*ir.Return); ok && callee.canRun(b) {
			for i, v := range exit.Results {
				k.move(callee.node(v), "", k.result, resultPath(i, len(exit.Results) > 1), site{callee, exit})
			}
		}
	}
}

// lose gives values to code that cannot be seen, which the user may vouch for by making it cold.
func (k *call) lose(given []*node, why string) {
	for _, n := range given {
		if !k.isCold {
			k.giveAway(n, lost, why)
		}
	}
	k.copy(k.anyLasting, k.result)
}
