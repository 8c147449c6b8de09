package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A call is a call instruction, with its operands.
type call struct {
	at        ir.CallInstruction
	common    *ir.CallCommon
	args      []value // with the receiver of an interface call first
	callee    value
	guards    guards
	isGuess   bool // other functions, which release nothing, may be the callee
	isCertain bool // it is made on every path to the point where it runs
}

func (f *function) newCall(at ir.CallInstruction) *call {
	k := &call{at: at, common: at.Common(), callee: f.value(at.Common().Value), guards: f.blockGuards(at.Block()), isCertain: true}
	if k.common.IsInvoke() {
		k.args, k.callee = []value{k.callee}, null
	}
	for _, arg := range k.common.Args {
		k.args = append(k.args, f.value(arg))
	}
	return k
}

// call runs a call, and returns its results.
func (f *function) call(k *call) value {
	callee, _ := k.callee.certain()
	switch {
	case source.Builtin(k.common) != "":
		return f.builtin(k)
	case callee.obj != nil && callee.obj.fn != nil:
		return f.callFunc(k, callee.obj.fn)
	case f.Reach.IsNearArena(f.fn),
		f.Reach.IsOwn(f.fn) && k.hasStaleArgument(),
		f.Reach.CallReleases(k.common) && (f.Reach.IsSpecific(k.common, f.fn) || k.common.IsInvoke() && isPooled(k.args[0])):
		return f.callAny(k)
	}
	return f.skip(k)
}

func (f *function) callFunc(k *call, fn *ir.Function) value {
	if o := op.Of(op.Declared(fn)); o != op.None && len(k.args) > 0 && len(k.args) >= fn.Signature.Params().Len() {
		return f.operate(k, o)
	}
	v := variant{depth: helperDepth}
	if !f.matters(fn) {
		if v.depth = f.depth - 1; v.depth < 0 || !f.isWorthFollowing(k, fn) {
			return f.skip(k)
		}
	}
	if v.fn = f.Program.Source.Body(fn); v.fn == nil {
		return f.skip(k)
	}
	copy(v.callbacks[:], f.callbacksOf(k, v.fn))
	if s := f.summaryOf(v); s != nil {
		return f.apply(k, s)
	}
	return f.skip(k)
}

func (f *function) callbacksOf(k *call, fn *ir.Function) (all []callback) {
	for i, arg := range k.args[:min(len(k.args), len(fn.Params))] {
		if x, ok := arg.certain(); ok && x.obj.fn != nil && typeid.IsFunc(fn.Params[i].Type()) {
			all = append(all, callback{i, false, x.obj.fn})
		}
	}
	for i, captured := range fn.FreeVars {
		if !typeid.IsFunc(typeid.Deref(captured.Type())) {
			continue
		}
		if x, ok := f.load(f.load(k.callee.offset(field(i)), nil), nil).certain(); ok && x.obj.fn != nil {
			all = append(all, callback{i, true, x.obj.fn})
		}
	}
	return all
}

// matters reports whether a function is followed whatever it is given.
func (f *function) matters(fn *ir.Function) bool {
	return f.Reach.Releases(fn) || source.IsWrapper(fn) || fn.Parent() != nil && f.Reach.IsOwn(fn) ||
		f.Reach.IsNearArena(fn) && (f.Reach.MayTake(fn) || returnsArena(fn))
}

func returnsArena(fn *ir.Function) bool {
	results := fn.Signature.Results()
	return results.Len() > 0 && (op.IsArena(results.At(0).Type()) || isToken(results.At(0).Type()))
}

// isWorthFollowing reports whether a function that neither takes nor releases could be told from one that
// reads all its arguments and returns none of them.
func (f *function) isWorthFollowing(k *call, fn *ir.Function) bool {
	mayShare := f.Reach.IsOwn(fn) || isTracked(fn.Signature.Results())
	return k.hasStaleArgument() || slices.ContainsFunc(slices.Concat(slices.Concat(k.args...), k.callee), func(x fact) bool {
		return x.obj != nil && (x.obj.fn != nil && x.obj.fn != fn && f.matters(x.obj.fn) || mayShare && f.isWatched(x.obj))
	})
}

func isPooled(v value) bool {
	x, ok := v.certain()
	return ok && (x.obj.source != nil || x.obj.isReleased)
}

func (k *call) hasStaleArgument() bool {
	return slices.ContainsFunc(slices.Concat(k.args...), func(x fact) bool { return x.stale != nil })
}

// skip stands for a call that is not followed: it reads and may write what it is given, and calls it back.
func (f *function) skip(k *call) value {
	f.useArguments(k)
	f.runCallbacks(k)
	for _, arg := range k.args {
		f.overwrite(k.at, arg)
	}
	callee := k.common.StaticCallee()
	if callee == nil || f.Reach.IsOwn(callee) {
		for _, o := range written(f.state) {
			if o.kind == global {
				f.overwrite(k.at, valueOf(o))
			}
		}
	}
	if callee == nil { // it may refill a scratch place
		for i := range f.done {
			f.done[i].isCertain = f.done[i].isCertain && !f.done[i].isOfArena()
		}
	}
	return valueOf(f.fresh(k.at, nil))
}

// runCallbacks runs the functions among the arguments no times, once or twice, which shows what one turn
// leaves to the next.
func (f *function) runCallbacks(k *call) {
	for _, arg := range k.args {
		if x, ok := arg.certain(); ok && x.obj.fn != nil && f.matters(x.obj.fn) && op.Of(op.Declared(x.obj.fn)) == op.None {
			back := &call{at: k.at, common: k.common, callee: arg, guards: k.guards}
			for range 2 {
				before := f.state.clone()
				f.callFunc(back, x.obj.fn)
				f.merge(f.state, before)
			}
		}
	}
}
