package controlflow

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// IsErrorPath reports whether b runs only on the way to returning an error, or to handle one.
func (a *Analysis) IsErrorPath(b *ir.BasicBlock) bool {
	for test := range Tests(b) {
		if v, isNil := test.Zero(); v != nil && !isNil && (isError(v.Type()) || isRecovered(v)) {
			return true
		}
	}
	fn := b.Parent()
	results := fn.Signature.Results()
	if results.Len() == 0 || !isError(results.At(results.Len()-1).Type()) {
		return false
	}
	if a.failing[fn] == nil {
		a.failing[fn] = a.offPath(fn, a.maySucceed)
	}
	return a.failing[fn][b.Index]
}

// MakesReturnedError reports whether an instruction makes an error that is set aside, to be returned in
// place of another value further on.
func (a *Analysis) MakesReturnedError(instr ir.Instruction) bool {
	err, ok := instr.(ir.Value)
	if !ok || !isError(err.Type()) || !slices.ContainsFunc(*err.Referrers(), isPhi) || !a.isFailure(err, instr.Block(), 0) {
		return false
	}
	seen := map[ir.Instruction]bool{}
	var isReturned func(ir.Instruction) bool
	isReturned = func(use ir.Instruction) bool {
		if seen[use] {
			return false
		}
		seen[use] = true
		_, returns := use.(*ir.Return)
		return returns || isPhi(use) && slices.ContainsFunc(*use.(*ir.Phi).Referrers(), isReturned)
	}
	return slices.ContainsFunc(*err.Referrers(), isReturned)
}

func isPhi(instr ir.Instruction) bool {
	_, ok := instr.(*ir.Phi)
	return ok
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isRecovered(v ir.Value) bool {
	call, ok := v.(*ir.Call)
	return ok && source.Builtin(&call.Call) == "recover"
}

// maySucceed reports whether b returns, or jumps to a return, with an error that may be nil.
func (a *Analysis) maySucceed(b *ir.BasicBlock) bool {
	if returns(b) {
		return b != b.Parent().Recover && !onlyMerges(b) && !a.isFailure(returnedError(b), b, 0)
	}
	return slices.ContainsFunc(b.Succs, func(next *ir.BasicBlock) bool {
		return returns(next) && onlyMerges(next) &&
			!a.isFailure(returnedError(next).(*ir.Phi).Edges[slices.Index(next.Preds, b)], b, 0)
	})
}

// onlyMerges reports whether a block does nothing but return an error that its predecessors chose.
func onlyMerges(b *ir.BasicBlock) bool {
	phi, ok := returnedError(b).(*ir.Phi)
	if !ok || phi.Block() != b {
		return false
	}
	_, ok = b.Instrs[len(b.Instrs)-2].(*ir.Phi)
	return ok
}

// returnedError returns the last result. With a deferred call it is read from a variable.
func returnedError(b *ir.BasicBlock) ir.Value {
	results := b.Control().(*ir.Return).Results
	err := results[len(results)-1]
	if load, ok := err.(*ir.Load); ok {
		for _, instr := range slices.Backward(b.Instrs) {
			if store, ok := instr.(*ir.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return err
}

// isFailure reports whether an error is not nil in block b. A package variable is taken for a sentinel.
func (a *Analysis) isFailure(err ir.Value, b *ir.BasicBlock, depth int) bool {
	for test := range Tests(b) {
		if v, isNil := test.Zero(); v == err {
			return !isNil
		}
	}
	switch err := err.(type) {
	case *ir.MakeInterface:
		return true
	case *ir.Load:
		_, global := err.X.(*ir.Global)
		return global
	case *ir.Call:
		callee := err.Call.StaticCallee()
		if callee == nil || depth > 2 {
			return false
		}
		if f, ok := callee.Object().(*types.Func); ok && (typeid.Func(f) == "errors.New" || typeid.Func(f) == "fmt.Errorf") {
			return true
		}
		if home := a.prog.Source.PackageOf(callee); home == nil || home.Standard && home != a.prog.Source.PackageOf(b.Parent()) {
			return false
		}
		body := a.prog.Source.Body(callee)
		return body != nil && !slices.ContainsFunc(body.Blocks, func(end *ir.BasicBlock) bool {
			return returns(end) && !a.isFailure(returnedError(end), end, depth+1)
		})
	}
	return false
}
