package dangling

import (
	"go/types"
	"math"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A call is a call instruction, with its operands.
type call struct {
	at         ir.CallInstruction
	common     *ir.CallCommon
	args       []value // with the receiver of an interface call first
	callee     value
	guards     guards
	owner      ir.Value       // the struct whose field holds it, if it is the job of Workers.For
	exit       ir.Instruction // that runs it, if it is deferred
	isCallback bool           // the call instruction is of the function that makes this call
	isGuess    bool           // other functions, which release nothing, may be the callee
	isCertain  bool           // it is made on every path to the point where it runs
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
	if f.hasHandoff() && f.mayWait(k.common, helperDepth) {
		f.wait()
	}
	if source.Builtin(k.common) == "" {
		defer f.makeRefills(f.refillsBy(k))
	}
	callee, _ := k.callee.certain()
	switch {
	case source.Builtin(k.common) != "":
		return f.builtin(k)
	case callee.obj != nil && callee.obj.fn != nil:
		return f.callFunc(k, callee.obj.fn)
	case callee.obj != nil && callee.obj.kind == iterator:
		container := valueOf(callee.obj.parent)
		f.runCallbacks(k, f.anyItem(k.at, container, mapKeys), f.anyItem(k.at, container, anyElement))
		return null
	}
	if f.Reach.IsOwn(f.fn) {
		f.useFacts(k.callee, read{at: k.at, isCall: true}, k.at)
	}
	switch {
	case f.Reach.IsNearArena(f.fn),
		f.mayShareView(k),
		f.Reach.IsOwn(f.fn) && k.hasStaleArgument(),
		f.Reach.CallReleases(k.at) && (f.Reach.IsSpecific(k.common, f.fn) || k.common.IsInvoke() && isPooled(k.args[0])):
		return f.callAny(k)
	}
	return f.skip(k)
}

func (f *function) callFunc(k *call, fn *ir.Function) value {
	if o := op.Of(op.Declared(fn)); o != op.None && o != op.Unknown && len(k.args) > 0 && len(k.args) >= fn.Signature.Params().Len() {
		return f.operate(k, o)
	}
	if results, ok := f.callLibrary(k, fn); ok {
		return results
	}
	v, limit := variant{depth: helperDepth}, f.sizeWorthFollowing(k, fn)
	switch isLiteral := fn.Parent() != nil || source.IsWrapper(fn); {
	case f.matters(fn):
		v.watchesInputs, limit = isLiteral && limit >= largeHelper, anySize
	case f.isReleasing && returnsIterator(fn): // the body of a loop over it may release
		v.watchesInputs, limit = true, max(limit, smallHelper)
		v.depth = max(f.depth-1, 0)
	case limit > 0 && f.depth > 0:
		v.depth, v.watchesInputs, v.readsGlobals = f.depth-1, true, f.Reach.IsOwn(fn) && f.hasStaleGlobal()
		if isLiteral { // an iterator and the body of its loop are part of the function that has the loop
			v.depth = f.depth
		}
	default:
		return f.skip(k)
	}
	if v.fn = f.Program.Source.Body(fn); v.fn == nil || size(v.fn) > limit {
		return f.skip(k)
	}
	v.isGivenView = v.watchesInputs && f.Reach.IsOwn(v.fn) && (canBeView(fn.Signature.Results()) && f.hasReleasedArgument(k) || f.isGivenBytes(k))
	copy(v.callbacks[:], f.callbacksOf(k, v.fn))
	if s := f.summaryOf(v); s != nil {
		return f.apply(k, s)
	}
	return f.skip(k)
}

func size(fn *ir.Function) (instructions int) {
	for _, b := range fn.Blocks {
		instructions += len(b.Instrs)
	}
	return instructions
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

func returnsIterator(fn *ir.Function) bool {
	results := fn.Signature.Results()
	if results.Len() != 1 {
		return false
	}
	seq, ok := results.At(0).Type().Underlying().(*types.Signature)
	return ok && seq.Results().Len() == 0 && seq.Params().Len() == 1 && typeid.IsFunc(seq.Params().At(0).Type())
}

// The sizes of the functions that neither take nor release, and are followed, in instructions.
const (
	smallHelper = 40  // an accessor of something that holds pooled memory
	largeHelper = 300 // one that is given that memory
	anySize     = math.MaxInt
)

// sizeWorthFollowing returns how large a function that neither takes nor releases may be, if it is to be told from
// one that reads all its arguments and returns none of them.
func (f *function) sizeWorthFollowing(k *call, fn *ir.Function) (limit int) {
	mayShare := f.Reach.IsOwn(fn) || fn.Parent() != nil || canBeView(fn.Signature.Results())
	for _, operand := range append(slices.Clip(k.args), k.callee) {
		for _, x := range operand {
			switch o := x.obj; {
			case o == nil:
			case x.stale != nil, o.fn != nil && o.fn != fn && f.matters(o.fn) && (f.Reach.Releases(o.fn) && (f.Reach.IsOwn(fn) || fn.Parent() != nil) || f.Reach.IsNearArena(f.fn)):
				return anySize
			case o.fn != nil && o.fn != fn && f.matters(o.fn) && (fn.Parent() != nil || o.holdsFollowed && f.Reach.IsOwn(fn)):
				limit = largeHelper
			case !mayShare:
			case f.Reach.IsNearArena(f.fn) && (f.isWatched(o) || o.leadsToRelease):
				return anySize
			case f.isWatched(o):
				limit = largeHelper
			case o.leadsToRelease:
				limit = max(limit, smallHelper)
			}
		}
	}
	if f.Reach.IsOwn(fn) && f.hasStaleGlobal() {
		limit = max(limit, largeHelper)
	}
	if f.watchesInputs && f.depth < helperDepth-1 && !f.Reach.IsNearArena(f.fn) && f.Reach.IsOwn(fn) && !canBeView(fn.Signature.Results()) {
		return min(limit, smallHelper)
	}
	return limit
}

// hasStaleGlobal reports whether a package variable leads to memory that has been put back.
func (f *function) hasStaleGlobal() bool {
	for o, held := range f.memory {
		if o.isInput && slices.ContainsFunc(held, func(x fact) bool { return x.isStalePooled() && !x.obj.isInput }) {
			for ; o != nil; o = o.parent {
				if o.kind == global {
					return true
				}
			}
		}
	}
	return f.readsGlobals
}

// mayShareView reports whether a dynamic call of the user's is given memory that is put back, and could return or
// keep a part of it. A standard interface's method is taken not to, unless it is the pooled value's or may be one of
// this package's.
func (f *function) mayShareView(k *call) bool {
	if !f.Reach.IsOwn(f.fn) {
		return false
	}
	isSpecific := !k.common.IsInvoke() || f.Reach.IsSpecific(k.common, f.fn)
	return canBeView(k.common.Signature().Results()) && f.hasReleasedArgument(k) && (isSpecific || isPooled(k.args[0])) ||
		f.isGivenBytes(k) && (isSpecific || f.Reach.HasKeepingMethod(f.fn, k.common.Method.Name()))
}

func (f *function) hasReleasedArgument(k *call) bool { return f.isPutBack(slices.Concat(k.args...)) }

// isGivenBytes reports whether a slice or string among the arguments is memory that is put back.
func (f *function) isGivenBytes(k *call) bool {
	for i, arg := range k.common.Args {
		j := i + len(k.args) - len(k.common.Args)
		if !k.isCallback && j >= 0 && op.HasPlainElements(arg.Type()) && f.isPutBack(k.args[j]) {
			return true
		}
	}
	return false
}

func (f *function) isPutBack(v value) bool {
	return slices.ContainsFunc(v, func(x fact) bool {
		o := x.obj
		if o != nil && o.kind == backing {
			o = o.parent
		}
		if o != nil && !o.isReleased {
			o.mayHaveView = true
		}
		return o != nil && (o.isReleased || f.isGivenView && o.isInput)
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
	for i, arg := range k.args {
		if j := i - len(k.args) + len(k.common.Args); j < 0 || k.isCallback || mayPointToPointers(k.common.Args[j].Type()) {
			f.overwrite(k.at, arg)
		}
	}
	callee := k.common.StaticCallee()
	if callee == nil || f.Reach.IsOwn(callee) {
		for _, o := range written(f.state) {
			if o.kind == global {
				f.overwrite(k.at, valueOf(o))
			}
		}
	}
	if callee == nil {
		f.mayRefillScratch()
	}
	result := f.fresh(k.at, nil)
	if v := k.at.Value(); f.releasesList && v != nil && (op.IsPointer(v.Type()) || callee != nil && f.Reach.IsOwn(callee)) {
		result.source = k.at
	}
	return valueOf(result)
}

// mayRefillScratch allows for unknown code that stores in scratch places since the last reset.
func (f *function) mayRefillScratch() {
	for i := range f.done {
		f.done[i].isCertain = f.done[i].isCertain && !f.done[i].isOfArena()
	}
}

// runCallbacks runs the functions among the arguments no times, once or twice, which shows what one turn
// leaves to the next.
func (f *function) runCallbacks(k *call, args ...value) {
	for _, arg := range k.args {
		if x, ok := arg.certain(); ok && x.obj.fn != nil && f.matters(x.obj.fn) && op.Of(op.Declared(x.obj.fn)) == op.None {
			back := &call{at: k.at, common: k.common, callee: arg, args: args, isCallback: true, guards: k.guards}
			for range 2 {
				before := f.state.clone()
				f.callFunc(back, x.obj.fn)
				f.merge(f.state, before)
			}
		}
	}
}
