package constprop

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// FittingAppends returns the appends in the callee of call for which this function has made sure of room.
// Only the user's code is asked, and only if it shows some care for capacity.
func (e *Env) FittingAppends(call *ir.Call) []*ir.Call {
	if home := e.world.src.PackageOf(e.Fn); home == nil || !home.User || home.Standard {
		return nil
	}
	if e.mindsRoom == nil {
		e.mindsRoom = new(e.checksCapacity() || e.sizesBuilder())
	}
	if !*e.mindsRoom {
		return nil
	}
	if callee := call.Call.StaticCallee(); callee != nil && e.world.src.PackageOf(callee) != nil && e.world.src.PackageOf(callee).User {
		if body := e.world.src.Body(callee); body != nil && (&Env{Fn: body}).Calls("cap") {
			return nil // it sees to its own room, and the proof is costly
		}
	}
	return e.Prover().FittingAppends(call)
}

// HasCapacity reports whether the caller has made sure of room for an append.
func (e *Env) HasCapacity(call *ir.Call) bool { return slices.Contains(e.context.Fitting, call) }

func (e *Env) sizesBuilder() bool {
	for instr := range source.Instructions(e.Fn) {
		if call, ok := instr.(*ir.Call); ok && call.Call.StaticCallee() != nil {
			f, ok := call.Call.StaticCallee().Object().(*types.Func)
			if ok && (typeid.Func(f) == "strings.Builder.Grow" || typeid.Func(f) == "strings.Builder.Cap") {
				return true
			}
		}
	}
	return false
}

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
