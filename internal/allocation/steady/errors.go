package steady

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isErrorPath reports whether b runs only on the way to returning or recording an error, or to handle one.
func (a *Analysis) isErrorPath(b *ir.BasicBlock) bool {
	fn := b.Parent()
	failing, ok := a.failing[fn]
	if !ok {
		failing = a.errorPaths(fn)
		a.failing[fn] = failing
	}
	return failing != nil && failing[b.Index]
}

func (a *Analysis) errorPaths(fn *ir.Function) []bool {
	succeeds := returns
	if returnsError(fn) {
		succeeds = a.maySucceed
	}
	failing := a.flow.OffPath(fn, succeeds, a.recordsError)
	var visit func(b *ir.BasicBlock, isHandling bool)
	visit = func(b *ir.BasicBlock, isHandling bool) {
		if test, ok := controlflow.TestBefore(b); ok {
			v, isNil := test.Zero()
			isHandling = isHandling || v != nil && !isNil && (typeid.IsError(v.Type()) || isRecovered(v))
		}
		failing[b.Index] = isHandling || failing[b.Index] && !a.flow.NeverReturns(b) && !(returns(b) && returnsError(fn) && onlyMerges(b))
		for _, next := range b.Dominees() {
			visit(next, isHandling)
		}
	}
	visit(fn.Blocks[0], false)
	return when(slices.Contains(failing, true), failing)
}

func returns(b *ir.BasicBlock) bool {
	_, ok := b.Control().(*ir.Return)
	return ok && b != b.Parent().Recover
}

func returnsError(fn *ir.Function) bool {
	results := fn.Signature.Results()
	return results.Len() > 0 && typeid.IsError(results.At(results.Len()-1).Type())
}

// recordsError reports whether a block stores a failure in a field, itself or by a callee that always does.
func (a *Analysis) recordsError(b *ir.BasicBlock) bool {
	instrs := b.Instrs
	for i, instr := range b.Instrs {
		if clearsError(instr) { // it was only a default
			instrs = b.Instrs[i:]
		}
	}
	return slices.ContainsFunc(instrs, func(instr ir.Instruction) bool {
		call, ok := instr.(*ir.Call)
		if !ok {
			return a.isNewFailure(errorStoredBy(instr), b)
		}
		callee := call.Call.StaticCallee()
		if callee == nil || callee.Signature.Recv() == nil || !hasErrorField(callee.Signature.Recv().Type()) {
			return false
		}
		body := a.nearbyBodyOf(call)
		return body != nil && a.alwaysRecords(body, call)
	})
}

// alwaysRecords reports whether a call stores a failure in a field, unless it finds that there is one already.
func (a *Analysis) alwaysRecords(body *ir.Function, call *ir.Call) bool {
	records := func(instr ir.Instruction) bool {
		err := errorStoredBy(instr)
		if p, ok := err.(*ir.Parameter); ok {
			return a.isNewFailure(call.Call.Args[slices.Index(body.Params, p)], call.Block())
		}
		return a.isNewFailure(err, instr.Block())
	}
	seen, isRecorded := map[*ir.BasicBlock]bool{}, false
	var escapes func(*ir.BasicBlock) bool
	escapes = func(b *ir.BasicBlock) bool {
		if seen[b] {
			return false
		}
		if seen[b] = true; slices.ContainsFunc(b.Instrs, records) {
			isRecorded = true
			return false
		}
		next := b.Succs
		if branch, ok := b.Control().(*ir.If); ok {
			if v, isNil := (controlflow.Test{Cond: branch.Cond, Holds: true}).Zero(); isErrorField(v) && isNil {
				next = next[:1]
			} else if isErrorField(v) {
				next = next[1:]
			}
		}
		return returns(b) || slices.ContainsFunc(next, escapes)
	}
	return !escapes(body.Blocks[0]) && isRecorded &&
		!slices.ContainsFunc(body.Blocks, func(b *ir.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, clearsError) })
}

func clearsError(instr ir.Instruction) bool {
	err := errorStoredBy(instr)
	return err != nil && source.IsZero(err)
}

// errorStoredBy returns the error that an instruction stores in a field or adds to a list there, or nil.
func errorStoredBy(instr ir.Instruction) ir.Value {
	store, ok := instr.(*ir.Store)
	if !ok {
		return nil
	}
	_, isField := store.Addr.(*ir.FieldAddr)
	_, isLocal := controlflow.Enclosing(store.Addr).(*ir.Alloc)
	err := store.Val
	if call, ok := err.(*ir.Call); ok && source.Builtin(&call.Call) == "append" && typeid.IsError(elemOf(call.Type())) {
		if added := source.Elements(call.Call.Args[1]); len(added) == 1 {
			err = added[0]
		}
	}
	return when(isField && !isLocal && typeid.IsError(err.Type()), err)
}

func isErrorField(v ir.Value) bool {
	load, ok := v.(*ir.Load)
	if !ok {
		return false
	}
	_, isField := load.X.(*ir.FieldAddr)
	return isField && typeid.IsError(load.Type())
}

// isNewFailure reports whether an error, which may be nil, is a failure, and no sentinel such as io.EOF.
func (a *Analysis) isNewFailure(err ir.Value, b *ir.BasicBlock) bool {
	_, isSentinel := err.(*ir.Load)
	return err != nil && !isSentinel && a.isFailure(err, b, 0)
}

func hasErrorField(t types.Type) bool {
	s := typeid.Struct(t)
	return s != nil && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return typeid.IsError(f.Type()) })
}

// makesReturnedError reports whether an instruction makes an error that is set aside, to be returned in
// place of another value further on.
func (a *Analysis) makesReturnedError(instr ir.Instruction) bool {
	err, ok := instr.(ir.Value)
	if !ok || !typeid.IsError(err.Type()) || !a.isFailure(err, instr.Block(), 0) {
		return false
	}
	seen := map[ir.Instruction]bool{}
	var isReturned func(ir.Instruction) bool
	isReturned = func(use ir.Instruction) bool {
		phi, ok := use.(*ir.Phi)
		if !ok || seen[use] {
			return false
		}
		seen[use] = true
		return slices.ContainsFunc(*phi.Referrers(), func(next ir.Instruction) bool {
			_, returns := next.(*ir.Return)
			return returns || isReturned(next)
		})
	}
	return slices.ContainsFunc(*err.Referrers(), isReturned)
}

func isRecovered(v ir.Value) bool {
	call, ok := v.(*ir.Call)
	return ok && source.Builtin(&call.Call) == "recover"
}

// maySucceed reports whether b returns, or jumps to a return, with an error that may be nil.
func (a *Analysis) maySucceed(b *ir.BasicBlock) bool {
	if returns(b) && !onlyMerges(b) {
		return !a.isFailure(returnedError(b), b, 0)
	}
	return slices.ContainsFunc(b.Succs, func(next *ir.BasicBlock) bool {
		if !returns(next) || !onlyMerges(next) {
			return false
		}
		err := returnedError(next).(*ir.Phi).Edges[slices.Index(next.Preds, b)]
		return !a.isFailure(err, b, 0) && !isTestedOnEdge(err, b, next)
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

func returnedError(b *ir.BasicBlock) ir.Value {
	ret := b.Control().(*ir.Return)
	return controlflow.Result(ret, len(ret.Results)-1)
}

// isFailure reports whether an error is shown not to be nil in block b.
func (a *Analysis) isFailure(err ir.Value, b *ir.BasicBlock, depth int) bool {
	if source.IsZero(err) {
		return false
	}
	for test := range controlflow.Tests(b) {
		if v, isNil := test.Zero(); v == err {
			return !isNil
		}
	}
	switch err := err.(type) {
	case *ir.MakeInterface:
		return true
	case *ir.Load:
		global, ok := err.X.(*ir.Global)
		return ok && a.isSentinel(global, depth)
	case *ir.Call:
		if name := calleeName(err); name == "errors.New" || name == "fmt.Errorf" {
			return true
		}
		callee, src := err.Call.StaticCallee(), a.prog.Source
		if callee == nil || depth == maxDepth || src.PackageOf(callee).Tier() == source.Standard && src.PackageOf(callee) != src.PackageOf(b.Parent()) {
			return false
		}
		body := a.bodyOf(&err.Call)
		return body != nil && body.Recover == nil && !slices.ContainsFunc(body.Blocks, func(end *ir.BasicBlock) bool {
			return returns(end) && !a.isFailure(returnedError(end), end, depth+1)
		})
	}
	return false
}

// isSentinel reports whether a package variable is given a failure when it is initialized, and never anything
// else. Those that a library exports are taken for that by their names.
func (a *Analysis) isSentinel(v *ir.Global, depth int) bool {
	home := a.prog.Source.Package(v.Pkg.Pkg.Path())
	if name := strings.ToLower(v.Name()); home.Tier() == source.Standard || home.Tier() == source.Library && strings.HasPrefix(name, "err") && name != "err" {
		return strings.HasPrefix(name, "err") && name != "err" || token.IsExported(v.Name())
	}
	stores, complete := a.graph.Stores(v)
	isInitial := func(s *ir.Store) bool { return s.Parent().Object() == nil && s.Parent().Parent() == nil }
	return complete && depth < maxDepth && slices.ContainsFunc(stores, isInitial) &&
		!slices.ContainsFunc(stores, func(s *ir.Store) bool { return !a.isFailure(s.Val, s.Block(), depth+1) })
}
