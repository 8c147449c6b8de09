package walk

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// switchCoroutine follows a switch of coroutines on a line of iter.Pull or Pull2, and reports whether there
// is one. From next and stop it runs the coroutine's body. From the body it goes back to one of those.
func (x *expansion) switchCoroutine(line int) bool {
	if x.pkg.Path != "iter" || x.env.Fn.Parent() == nil {
		return false
	}
	calls := x.index.on(line, isCall)
	body := coroutineOf(source.Outermost(x.env.Fn))
	if len(calls) != 1 || !isCallOf(calls[0], "coroswitch") || body == nil {
		return false
	}
	fn := body.Fn.(*ir.Function)
	if x.env.Fn.Parent() == fn {
		return true
	}
	if x.env.Fn.Parent() != fn.Parent() {
		return false
	}
	if !x.isOffPath(calls[0]) {
		d := x.newDispatcher(x.callItem(calls[0]), x.env.Fn, nil)
		d.callFunc(constprop.Value{Func: fn, Closure: body, Env: x.env.Outer()}, false)
		x.dispatched = append(x.dispatched, d.compiled...)
	}
	return true
}

// coroutineOf returns the body of the one coroutine that fn makes, or nil.
func coroutineOf(fn *ir.Function) *ir.MakeClosure {
	made := slices.DeleteFunc(slices.Collect(source.Instructions(fn)), func(instr ir.Instruction) bool { return !isCallOf(instr, "newcoro") })
	if len(made) != 1 {
		return nil
	}
	body, _ := made[0].(*ir.Call).Call.Args[0].(*ir.MakeClosure)
	return body
}

func isCallOf(instr ir.Instruction, name string) bool {
	call, ok := instr.(*ir.Call)
	return ok && call.Call.StaticCallee() != nil && call.Call.StaticCallee().Name() == name
}
