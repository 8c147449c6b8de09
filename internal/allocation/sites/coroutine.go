package sites

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// switchCoroutine follows a switch of coroutines on a line of iter.Pull or Pull2, and reports whether there
// is one. From next and stop it runs the coroutine's body. From the body it goes back to one of those.
func (m *matching) switchCoroutine(line int) bool {
	if m.Pkg.Path != "iter" || m.env.Fn.Parent() == nil {
		return false
	}
	calls := m.index.on(line, isCall)
	body := coroutineOf(source.Outermost(m.env.Fn))
	if len(calls) != 1 || !isCallOf(calls[0], "coroswitch") || body == nil {
		return false
	}
	fn := body.Fn.(*ir.Function)
	if m.env.Fn.Parent() == fn {
		return true
	}
	if m.env.Fn.Parent() != fn.Parent() {
		return false
	}
	if m.offPath(calls[0]) == 0 {
		d := m.newDispatcher(m.env.Fn, nil)
		coroutine := constprop.Value{Func: fn, Closure: body}
		if maker := m.env.Maker(); maker != nil {
			coroutine = maker.Value(body)
		}
		d.callFunc(coroutine, nil)
		it := m.newItem(calls[0], line, dynamic)
		it.resolved, it.targets, it.site = true, d.Targets, d.site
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
