package steady

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A write is a change to a location.
type write struct {
	at       Location
	addr     ir.Value // or the container; nil for a part of a larger write
	root     ir.Value // the variable or pointer that the memory lies in
	key      ir.Value // of a map update
	typ      types.Type
	value    ir.Value // nil if it is removed, or is not known
	block    *ir.BasicBlock
	instr    ir.Instruction // of a direct write
	isInsert bool           // into a map, a pool or a channel
	inCallee bool
	owner    ir.Value // if a callee writes a field through its parameter: the argument
}

// directWrites returns what an instruction writes, other than in variables of its own function.
func (l locator) directWrites(instr ir.Instruction) []write {
	one := func(addr ir.Value, locate func(ir.Value) Location, typ types.Type, value ir.Value) []write {
		root := controlflow.Enclosing(addr)
		switch root.(type) {
		case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap:
			if addr == root || asWorkingCopy(root) == nil {
				return nil
			}
		}
		return []write{{at: locate(addr), addr: addr, root: root, typ: typ, value: value, block: instr.Block(), instr: instr, isInsert: value != nil && isMap(addr.Type())}}
	}
	send := func(channel, value ir.Value) write {
		return write{at: l.bufferOfChannel(channel), addr: channel, typ: types.Typ[types.Int], value: value, block: instr.Block(), isInsert: true}
	}
	switch instr := instr.(type) {
	case *ir.Store:
		return one(instr.Addr, l.at, instr.Val.Type(), instr.Val)
	case *ir.MapUpdate:
		all := one(instr.Map, l.elementOf, instr.Value.Type(), instr.Value)
		for i := range all {
			all[i].key = instr.Key
		}
		return all
	case *ir.Send:
		return []write{send(instr.Chan, instr.X)}
	case *ir.Select:
		var all []write
		for _, state := range instr.States {
			if state.Dir == types.SendOnly {
				all = append(all, send(state.Chan, state.Send))
			}
		}
		return all
	case ir.CallInstruction:
		args := instr.Common().Args
		switch source.Builtin(instr.Common()) {
		case "clear", "delete":
			return one(args[0], l.elementOf, elemOf(args[0].Type()), nil)
		case "append", "copy":
			var all []write
			if elem := elemOf(args[0].Type()); !isPlain(elem) {
				for _, v := range elementsOf(args[1]) {
					all = append(all, one(args[0], l.elementOf, elem, v)...)
				}
			}
			return all
		case "":
			return l.libraryWrites(instr)
		}
	}
	return nil
}

// isPlain reports whether t is a byte, a float or text. Those are copied in bulk, and no rule rests on an element's.
func isPlain(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Byte || basic.Info()&(types.IsFloat|types.IsString) != 0)
}

// libraryWrites knows the writes of packages sync and sync/atomic.
func (l locator) libraryWrites(call ir.CallInstruction) []write {
	if pkg := callgraph.PackageOfCallee(call.Common()); pkg != "sync" && pkg != "sync/atomic" {
		return nil
	}
	name, op, args := calleeName(call), atomicOp(call), call.Common().Args
	if op == "" && !strings.HasPrefix(name, "sync.Map.") && name != "sync.Pool.Put" || strings.HasPrefix(op, "Load") {
		return nil
	}
	w := write{at: l.at(args[0]), addr: args[0], typ: types.Typ[types.Int], block: call.Block()}
	switch method := name[strings.LastIndex(name, ".")+1:]; {
	case op != "" && (strings.HasPrefix(op, "Store") || strings.Contains(op, "Swap")):
		w.value = args[len(args)-1]
	case op != "" || strings.Contains(method, "Delete") || method == "Clear":
	case method == "Load" || method == "Range":
		return nil
	default:
		w.value, w.isInsert = args[len(args)-1], true
	}
	return []write{w}
}

// elementsOf returns the values in a variadic argument list. For any other slice it returns that itself.
func elementsOf(list ir.Value) []ir.Value {
	if values := source.Elements(list); values != nil {
		return values
	}
	return []ir.Value{list}
}

// seenFrom returns a callee's write with the owner that a call gives it, if that is known.
func (w write) seenFrom(call ir.CallInstruction, callee *ir.Function) write {
	if field, ok := w.addr.(*ir.FieldAddr); ok && field.Parent() == callee {
		w.owner = field.X
	}
	p, _ := w.owner.(*ir.Parameter)
	if i, args := slices.Index(callee.Params, p), call.Common().Args; i >= 0 && len(args) == len(callee.Params) {
		w.owner = args[i]
	} else {
		w.owner = nil
	}
	return w
}

func (w write) isOnlyResliced() bool {
	slice, ok := w.value.(*ir.Slice)
	if !ok {
		return false
	}
	_, isLoaded := slice.X.(*ir.Load)
	return isLoaded
}

// isAppend reports whether the write stores the result of an append to what was there.
func (w write) isAppend() bool {
	call, ok := w.value.(*ir.Call)
	if !ok || source.Builtin(&call.Call) != "append" {
		return false
	}
	at, from := locator{}.source(call.Call.Args[0])
	return from != nil && (at.name == w.at.name && at.name != "" || at == w.at)
}

// makes reports whether an invariant holds after a write, whatever was there before.
func (a *Analysis) makes(w write, invariant Invariant) bool {
	switch {
	case w.value == nil:
		return false
	case invariant == StaysClear:
		return source.IsZero(w.value)
	}
	return a.isSet(w.value, w.block, invariant == StaysFilled, 0, map[ir.Value]bool{})
}

// isSet reports whether v is shown not to be zero in block b, or if filled, not to be empty. A make of size
// zero allocates nothing, so any other counts.
func (a *Analysis) isSet(v ir.Value, b *ir.BasicBlock, filled bool, depth int, seen map[ir.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	for test := range controlflow.Tests(b) {
		if tested, isZero := test.Subject(); tested == v && !filled {
			return !isZero
		}
	}
	switch v := v.(type) {
	case *ir.Const:
		return !source.IsZero(v)
	case *ir.Alloc, *ir.MakeChan, *ir.MakeClosure, *ir.MakeInterface, *ir.Function, *ir.Global, *ir.FieldAddr, *ir.IndexAddr, *ir.MakeMap:
		return !filled
	case *ir.MakeSlice:
		return !filled || !source.IsZero(v.Len)
	case *ir.Slice:
		_, isFresh := v.X.(*ir.Alloc)
		return (!filled || v.High == nil && v.Low == nil || isFresh && v.High != nil && !source.IsZero(v.High)) &&
			(!isSlice(v.X.Type()) && !typeid.IsString(v.X.Type()) || !typeid.IsString(v.X.Type()) && a.isSet(v.X, b, filled, depth, seen))
	case *ir.ChangeType:
		return a.isSet(v.X, b, filled, depth, seen)
	case *ir.ChangeInterface:
		return a.isSet(v.X, b, filled, depth, seen)
	case *ir.Convert:
		_, isBasic := v.Type().Underlying().(*types.Basic)
		return (!isBasic || typeid.IsString(v.Type()) || typeid.Deref(v.X.Type()) != v.X.Type()) && a.isSet(v.X, b, true, depth, seen) ||
			typeid.Deref(v.X.Type()) != v.X.Type() && a.isSet(v.X, b, false, depth, map[ir.Value]bool{})
	case *ir.BinOp:
		return typeid.IsString(v.Type()) && (a.isSet(v.X, b, filled, depth, seen) || a.isSet(v.Y, b, filled, depth, seen))
	case *ir.Phi:
		for i, edge := range v.Edges {
			if !a.isSet(edge, v.Block().Preds[i], filled, depth, seen) && !isTestedOnEdge(edge, v.Block().Preds[i], v.Block()) {
				return false
			}
		}
		return true
	case *ir.Extract:
		call, ok := v.Tuple.(*ir.Call)
		return ok && a.returnsSet(call, v.Index, filled, depth)
	case *ir.Call:
		if source.Builtin(&v.Call) == "append" { // it allocates only if it adds something
			return true
		}
		return a.returnsSet(v, 0, filled, depth)
	}
	return false
}

// isTestedOnEdge reports whether the branch from one block to another is taken only if v is not zero.
func isTestedOnEdge(v ir.Value, from, to *ir.BasicBlock) bool {
	branch, ok := from.Control().(*ir.If)
	if !ok {
		return false
	}
	tested, isZero := controlflow.Test{Cond: branch.Cond, Holds: to == from.Succs[0]}.Subject()
	return tested == v && !isZero
}

// maxConstructorDepth is how many calls deep a constructor is read, to show that its result is not nil.
const maxConstructorDepth = 6

func (a *Analysis) returnsSet(call *ir.Call, i int, filled bool, depth int) bool {
	switch name := calleeName(call); {
	case strings.HasPrefix(name, "strconv.Format"), name == "strconv.Itoa", name == "strconv.Quote":
		return true
	case name == "fmt.Sprintf":
		format, ok := call.Call.Args[0].(*ir.Const)
		return ok && strings.NewReplacer("%s", "", "%v", "").Replace(constant.StringVal(format.Value)) != ""
	case depth == maxConstructorDepth || source.Builtin(&call.Call) != "":
		return false
	}
	bodies := []*ir.Function{a.bodyOf(&call.Call)}
	if call.Call.StaticCallee() == nil && a.prog.Source.PackageOf(call.Parent()).Tier() == source.User {
		callees, complete := a.graph.Callees(&call.Call, call.Parent())
		for _, callee := range when(complete, callees) {
			bodies = append(bodies, callee.Body)
		}
		bodies = bodies[min(1, len(bodies)-1):]
	}
	return !slices.ContainsFunc(bodies, func(body *ir.Function) bool {
		return body == nil || slices.ContainsFunc(slices.Collect(body.Returns()), func(b *ir.BasicBlock) bool {
			return b != body.Recover && !a.isErrorPath(b) &&
				!a.isSet(controlflow.Result(b.Control().(*ir.Return), i), b, filled, depth+1, map[ir.Value]bool{})
		})
	})
}
