package steady

import (
	"encoding/binary"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Lasting says which of the memory that a value refers to is shown to outlast the frame. If not all is, bit i
// is set if what field i refers to does, or for a closure its variable i. The zero Lasting shows nothing.
//
// What is loaded from such memory outlasts the frame too: it cannot lie on a stack, and if a frame had made
// it on the heap, that would be a finding.
type Lasting uint64

// All of a value's memory outlasts the frame; or it is a pointer to a temporary, and all in that does.
const (
	Everything Lasting = 1<<64 - 1
	contents   Lasting = Everything >> 1
)

// Outlasts reports whether all of the memory does.
func (l Lasting) Outlasts() bool { return l == Everything }

func (l Lasting) holdsOnlyLasting() bool { return l&contents == contents }

func bit(i int) Lasting { return 1 << min(i, 62) }

// when returns v if a condition holds, and otherwise the zero value, which claims nothing.
func when[T any](cond bool, v T) (zero T) {
	if cond {
		return v
	}
	return zero
}

// Memory is what a caller has shown of the memory that it passes. The zero Memory shows nothing.
type Memory struct {
	params  string  // a Lasting for each, the last first
	kept    uint64  // likewise: slices that the caller stores again, when the callee returns them grown
	closure Lasting // of the func value, or of the receiver of an interface call
}

// RootMemory is that of a marked function: its caller keeps all that it passes.
var RootMemory = Memory{closure: Everything, kept: 1<<64 - 1}

func (m Memory) param(p *ir.Parameter) Lasting {
	params := p.Parent().Params
	if fromEnd := len(params) - 1 - slices.Index(params, p); 8*fromEnd < len(m.params) {
		return Lasting(binary.LittleEndian.Uint64([]byte(m.params[8*fromEnd:][:8])))
	}
	return m.closure // the receiver of a method value, or of an interface call
}

func (m Memory) keeps(p *ir.Parameter) bool {
	params := p.Parent().Params
	return m.kept>>(len(params)-1-slices.Index(params, p))&1 != 0
}

// of returns m in one form for all that says the same to a function.
func (m Memory) of(fn *ir.Function) (same Memory) {
	var params []byte
	for i, p := range slices.Backward(fn.Params) {
		params = binary.LittleEndian.AppendUint64(params, uint64(when(holdsState(p.Type()), m.param(p))))
		if isSlice(p.Type()) && m.keeps(p) {
			same.kept |= 1 << (len(fn.Params) - 1 - i)
		}
	}
	same.params, same.closure = string(params), when(len(fn.FreeVars) > 0, m.closure)
	return same
}

// Memory returns what is shown of the memory that a call passes, and what that rests on.
func (f *Func) Memory(instr ir.CallInstruction) (m Memory, assumes []Assumption) {
	call := instr.Common()
	var params []byte
	for i, arg := range slices.Backward(call.Args) {
		params = binary.LittleEndian.AppendUint64(params, uint64(f.lastsAsArgument(arg, &assumes)))
		if result := instr.Value(); result != nil && isSlice(arg.Type()) {
			if k := f.keepingOfResult(result, arg); k != nil && f.Holds(k.assumes) {
				m.kept, assumes = m.kept|1<<(len(call.Args)-1-i), append(assumes, k.assumes...)
			}
		}
	}
	m.params, m.closure = string(params), f.lastsAsArgument(call.Value, &assumes)
	return m, assumes
}

// lastsAsArgument is lasts, except that a slice variable which a closure assigns counts only if this
// function keeps what it grows to.
func (f *Func) lastsAsArgument(v ir.Value, assumes *[]Assumption) Lasting {
	l := f.lasts(v)
	for change, ok := v.(*ir.ChangeType); ok; change, ok = v.(*ir.ChangeType) {
		v = change.X
	}
	if closure, ok := v.(*ir.MakeClosure); ok && !l.Outlasts() && closure.Fn.Parent() != nil {
		for i, variable := range closure.Bindings {
			if !isAssignedSlice(closure, i) {
				continue
			}
			if k := f.keepingOf(variable); k != nil && f.Holds(k.assumes) && i < 62 {
				l, *assumes = l|bit(i), append(*assumes, k.assumes...)
			}
		}
	}
	return l
}

func isAssignedSlice(closure *ir.MakeClosure, i int) (assigned bool) {
	variable := closure.Fn.(*ir.Function).FreeVars[i]
	if isSlice(typeid.Deref(variable.Type())) {
		controlflow.EachUse(variable, func(_ ir.Value, use ir.Instruction) {
			_, isStore := use.(*ir.Store)
			assigned = assigned || isStore
		})
	}
	return assigned
}

// holdsState reports whether a value of type t can refer to memory in which something could settle.
func holdsState(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer || u.Kind() == types.Uintptr
	case *types.Array:
		return holdsState(u.Elem())
	case *types.Slice:
		basic, ok := u.Elem().Underlying().(*types.Basic)
		return !ok || basic.Info()&types.IsBoolean != 0
	case *types.Tuple:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return holdsState(field.Type()) })
	}
	return !typeid.IsError(t)
}

// lasts returns what is shown of the memory that v refers to. A value that depends on itself is first taken
// to last, and where that turns out wrong, all is worked out again with the lesser answer.
func (f *Func) lasts(v ir.Value) Lasting {
	if !holdsState(v.Type()) {
		return Everything
	}
	if f.lasting == nil {
		f.lasting = map[ir.Value]*lasting{}
	}
	if known := f.lasting[v]; known != nil {
		known.wasAssumed = known.isPending
		return known.Lasting
	}
	known, start := &lasting{Lasting: Everything, isPending: true}, len(f.workedOut)
	f.lasting[v] = known
	for {
		l := f.findLasting(v) & known.Lasting
		if l == known.Lasting || !known.wasAssumed {
			known.Lasting, known.isPending, f.workedOut = l, false, append(f.workedOut, v)
			return l
		}
		for _, other := range f.workedOut[start:] {
			if f.lasting[other].Lasting != 0 {
				delete(f.lasting, other)
			}
		}
		known.Lasting, known.wasAssumed, f.workedOut = l, false, f.workedOut[:start]
	}
}

type lasting struct {
	Lasting
	isPending, wasAssumed bool
}

func (f *Func) findLasting(v ir.Value) Lasting {
	switch v := v.(type) {
	case *ir.Const, *ir.AggregateConst, *ir.Global, *ir.Function, *ir.Builtin, *ir.Recv, *ir.Select:
		return Everything
	case *ir.Parameter:
		return f.memory.param(v)
	case *ir.FreeVar:
		return partOf(f.memory.closure, slices.Index(f.Env.Fn.FreeVars, v))
	case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap, *ir.MakeChan:
		return f.lastsWhenFresh(v)
	case *ir.FieldAddr:
		return partOf(f.lasts(v.X), v.Field)
	case *ir.IndexAddr:
		l := f.lasts(v.X)
		return when(l.holdsOnlyLasting(), l)
	case *ir.Load:
		return f.lastsWhenLoaded(v)
	case *ir.Field:
		return when(f.lasts(v.X)&bit(v.Field) != 0, Everything)
	case *ir.Index, *ir.MapLookup, *ir.Next, *ir.Range, *ir.SliceToArray:
		return when(f.lasts(*v.(ir.Instruction).Operands(nil)[0]).holdsOnlyLasting(), Everything)
	case *ir.CompositeValue:
		return f.lastsOfParts(v.Values, func(_ int, l Lasting) bool { return l.Outlasts() })
	case *ir.MakeClosure:
		if v.Fn.Parent() == nil {
			return f.lasts(v.Bindings[0])
		}
		l := f.lastsOfParts(v.Bindings, func(i int, l Lasting) bool { return l.Outlasts() || l.holdsOnlyLasting() && !isAssignedSlice(v, i) })
		return l&when(!slices.ContainsFunc(v.Bindings, func(b ir.Value) bool { return !f.lasts(b).Outlasts() }), Everything) | l&contents
	case *ir.Call:
		return f.lastsWhenReturned(v, 0)
	case *ir.Extract:
		if call, ok := v.Tuple.(*ir.Call); ok {
			return f.lastsWhenReturned(call, v.Index)
		}
		return f.lasts(v.Tuple)
	case *ir.Phi:
		return f.lastsOfChoice(v)
	case *ir.Slice, *ir.ChangeType, *ir.Convert, *ir.MakeInterface, *ir.ChangeInterface, *ir.TypeAssert, *ir.TypeSwitch,
		*ir.SliceToArrayPointer, *ir.BinOp:
		return f.lastsOfOperands(v.(ir.Instruction))
	}
	return 0
}

// partOf returns what is shown of the address of field i, given that of its struct.
func partOf(l Lasting, i int) Lasting {
	if l.Outlasts() {
		return l
	}
	return when(l&bit(i) != 0, contents)
}

func (f *Func) lastsOfOperands(instr ir.Instruction) Lasting {
	all := Everything
	for _, operand := range instr.Operands(nil) {
		if *operand != nil && all != 0 {
			all &= f.lasts(*operand)
		}
	}
	return all
}

func (f *Func) lastsOfParts(parts []ir.Value, counts func(int, Lasting) bool) Lasting {
	all := Everything
	for i, part := range parts {
		if !counts(i, f.lasts(part)) {
			all &= contents &^ bit(i)
		}
	}
	return all
}

func (f *Func) lastsWhenLoaded(load *ir.Load) Lasting {
	l := f.lasts(load.X)
	if l.holdsOnlyLasting() {
		return Everything
	}
	if _, isStruct := load.Type().Underlying().(*types.Struct); isStruct {
		return l
	}
	if variable, ok := load.X.(*ir.Alloc); ok {
		if stored := controlflow.OnlyValue(variable); stored != nil {
			return f.lasts(stored)
		}
	}
	return 0
}

// lastsWhenFresh handles memory that the function makes. It outlasts the frame if it is stored where that
// does, as on first use. Otherwise it holds what is stored in it.
func (f *Func) lastsWhenFresh(v ir.Value) Lasting {
	l := contents
	var visit func(addr ir.Value, part Lasting)
	visit = func(addr ir.Value, part Lasting) {
		for _, use := range *addr.Referrers() {
			switch use := use.(type) {
			case *ir.Store:
				if stored := f.lasts(use.Val); use.Val == v || stored.Outlasts() {
					continue
				} else if _, isStruct := use.Val.Type().Underlying().(*types.Struct); isStruct && addr == v {
					l &= stored
				} else {
					l &^= part
				}
			case *ir.MapUpdate:
				l &^= when(use.Map == addr && !f.lasts(use.Value).Outlasts(), part)
			case *ir.FieldAddr:
				visit(use, part&(bit(use.Field)|when(addr != v, contents)))
			case *ir.IndexAddr, *ir.Slice:
				visit(use.(ir.Value), part)
			case ir.CallInstruction: // once it is inlined, it may store the address of another temporary
				isTemporary := func(arg ir.Value) bool {
					other, ok := controlflow.Enclosing(arg).(*ir.Alloc)
					return ok && other != v && holdsState(arg.Type())
				}
				l &^= when(slices.ContainsFunc(use.Common().Args, isTemporary), part)
			}
		}
	}
	if c := asWorkingCopy(v); f.isStoredForGood(v) || c != nil && f.lasts(c.from).Outlasts() {
		return Everything
	}
	visit(v, contents)
	return l
}

func (f *Func) isStoredForGood(v ir.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(use ir.Instruction) bool {
		switch use := use.(type) {
		case *ir.Store:
			_, isLocal := controlflow.Enclosing(use.Addr).(*ir.Alloc)
			return use.Val == v && !isLocal && f.lasts(use.Addr).Outlasts()
		case *ir.MapUpdate:
			return use.Value == v && f.lasts(use.Map).Outlasts()
		}
		return false
	})
}

// lastsWhenReturned reads the callee if it can. One that is not known, or that never allocates, can only
// return what it was given, a variable's memory, or what it is reported for making.
func (f *Func) lastsWhenReturned(call *ir.Call, i int) Lasting {
	callee := f.Env.Value(call.Call.Value)
	if callee.Func == nil || call.Call.IsInvoke() || source.IsWrapper(callee.Func) || calleeName(call) == "sync.Pool.Get" {
		return when(f.lastsOfOperands(call).Outlasts(), Everything) | when(source.Builtin(&call.Call) != "", f.lastsOfOperands(call))
	}
	home := f.prog.Source.PackageOf(callee.Func)
	if declared, ok := callee.Func.Object().(*types.Func); ok && home.Tier() != source.User || home != nil && strings.HasSuffix(home.Path, "/zeroalloc/arena") {
		if strings.HasSuffix(home.Path, "/zeroalloc/arena") && callee.Func.Signature.Recv() == nil {
			return 0 // the next Reset takes it back
		}
		if ok && (home.Path == "runtime" || home.Path == "reflect" || f.prog.IsAllocationFree(declared, callee.Func.TypeArgs())) {
			return when(f.lastsOfOperands(call).Outlasts(), Everything)
		}
	}
	body := f.prog.Source.Body(callee.Func)
	if body == nil || f.depth == maxDepth {
		return 0
	}
	var params []byte
	for _, arg := range slices.Backward(call.Call.Args) {
		params = binary.LittleEndian.AppendUint64(params, uint64(f.lasts(arg)))
	}
	inner := f.funcAt(f.world.Env(body, callee.Enter(nil)), Memory{params: string(params), closure: f.lasts(call.Call.Value)}, f.depth+1)
	return inner.lastsOfResult(i)
}

func (f *Func) lastsOfResult(i int) Lasting {
	all := Everything
	for b := range f.Env.Fn.Returns() {
		if b != f.Env.Fn.Recover && f.Env.IsLive(b) {
			all &= f.lastsOrIsKept(controlflow.Result(b.Control().(*ir.Return), i))
		}
	}
	return all
}

func (f *Func) lastsOfChoice(phi *ir.Phi) Lasting {
	all := Everything
	for i, edge := range phi.Edges {
		if all != 0 && f.Env.IsTaken(phi.Block().Preds[i], phi.Block()) {
			all &= f.lastsOrIsKept(edge)
		}
	}
	return all
}

// lastsOrIsKept is lasts, except that what is made when a pool or a cache misses is taken to go there. If it
// does not, the claim of its making is broken, and that is a finding.
func (f *Func) lastsOrIsKept(v ir.Value) Lasting {
	l := f.lasts(v)
	if instr, ok := v.(ir.Instruction); ok && !l.Outlasts() {
		if alloc, isFresh := v.(*ir.Alloc); (!isFresh || alloc.Heap) && slices.ContainsFunc(f.guardsOf(instr.Block()), func(g guard) bool {
			return g.claim.Rule == PoolMiss || g.claim.Rule == CacheMiss
		}) {
			return Everything
		}
	}
	return l
}
