package constprop

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// maxEffectFuncs is how many functions are read to show that one call leaves a variable alone.
const maxEffectFuncs = 300

// checksCapacity reports whether the function takes a capacity, or asks a helper that does.
func (e *Env) checksCapacity() bool {
	src := e.world.src
	for instr := range source.Instructions(e.Fn) {
		call, ok := instr.(*ir.Call)
		if !ok || call.Call.StaticCallee() == nil || src.PackageOf(call.Call.StaticCallee()) != src.PackageOf(e.Fn) {
			continue
		}
		if helper := src.Body(call.Call.StaticCallee()); helper != nil && helper.Signature.Results().Len() == 1 && (&Env{Fn: helper}).Calls("cap") {
			return true
		}
	}
	return e.Calls("cap")
}

// An effects search looks through all that a call may run, dynamic calls too, for a write of a variable.
type effects struct {
	variable proof.Variable
	seen     map[effectKey]bool
}

type effectKey struct {
	env        *Env
	mayRecover bool // a function on the way there defers, so that a panic need not end the call
}

// spares implements proof.Context.Spares.
func (e *Env) spares(call *ir.Call, v proof.Variable) bool {
	search := effects{v, map[effectKey]bool{}}
	return !search.callWrites(effectKey{env: e}, &call.Call)
}

func (s effects) writes(in effectKey) bool {
	in.mayRecover = in.mayRecover || in.env.Fn.Recover != nil
	if s.seen[in] {
		return false
	}
	if s.seen[in] = true; len(s.seen) > maxEffectFuncs {
		return true
	}
	returning := leadingToReturn(in.env.Fn)
	for instr := range source.Instructions(in.env.Fn) {
		if !in.env.IsLive(instr.Block()) || !in.mayRecover && !returning[instr.Block().Index] {
			continue
		}
		if s.variable.IsWrittenBy(instr, in.env.Types.Apply) {
			return true
		}
		switch instr := instr.(type) {
		case *ir.Go, *ir.Send, *ir.Recv, *ir.Select:
			return true
		case ir.CallInstruction:
			if source.Builtin(instr.Common()) == "" && s.callWrites(in, instr.Common()) {
				return true
			}
		}
	}
	return false
}

func (s effects) callWrites(in effectKey, call *ir.CallCommon) bool {
	env, world := in.env, in.env.world
	enter := func(fn *ir.Function, c Context) bool { return s.writes(effectKey{world.Env(fn, c), in.mayRecover}) }
	if callee := env.Value(call.Value); callee.Func != nil && !call.IsInvoke() {
		if inRuntime(callee.Func) || world.src.Body(callee.Func) == nil {
			return !isOnlyArithmetic(callee.Func, world.src)
		}
		var args []Value
		for _, arg := range call.Args {
			args = append(args, dispatchOnly(env.Value(arg)))
		}
		return enter(world.src.Body(callee.Func), callee.Enter(args))
	}
	if world.src.PackageOf(env.Fn) == nil {
		return true
	}
	callees, complete := world.flow.Callees(call, env.Fn)
	for _, callee := range callees {
		if enter(callee.Body, Context{}) {
			return true
		}
	}
	return !complete
}

// isOnlyArithmetic reports whether a function without Go source is the standard library's, and is given
// nothing to write through or to wait on.
func isOnlyArithmetic(fn *ir.Function, src *source.Program) bool {
	home := src.PackageOf(fn)
	if home == nil || !home.Standard {
		return false
	}
	return home.Path == "internal/bytealg" || fn.Signature.Recv() == nil &&
		!slices.ContainsFunc(slices.Collect(fn.Signature.Params().Variables()), func(p *types.Var) bool {
			basic, ok := p.Type().Underlying().(*types.Basic)
			return !ok || typeid.IsParam(p.Type()) || basic.Kind() == types.UnsafePointer || basic.Kind() == types.Uintptr
		})
}

func leadingToReturn(fn *ir.Function) []bool {
	leads := make([]bool, len(fn.Blocks))
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if !leads[b.Index] {
			leads[b.Index] = true
			for _, pred := range b.Preds {
				visit(pred)
			}
		}
	}
	for b := range fn.Returns() {
		visit(b)
	}
	return leads
}
