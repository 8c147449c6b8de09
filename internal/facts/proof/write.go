package proof

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// This file holds the one analysis of what an instruction may write.

// maxSearchedFuncs is how many functions are read to show that one call does
// not write a place.
const maxSearchedFuncs = 300

// A writeKey names the question whether a callee may write an address.
type writeKey struct {
	callee any // a frame, or a function in any of its activations
	addr   *term
}

func (e *engine) mayWriteIn(f *frame, blocks []*ir.BasicBlock, p place) bool {
	for _, b := range blocks {
		for _, instr := range b.Instrs {
			if e.mayWrite(f, instr, p) {
				return true
			}
		}
	}
	return false
}

// mayWrite reports whether p may hold something else after instr. Other
// goroutines count only where this one may synchronize with them.
func (e *engine) mayWrite(f *frame, instr ir.Instruction, p place) bool {
	if p.addr.kind == inserts {
		return e.changesCount(instr, p)
	}
	if !e.step(1) {
		return true
	}
	switch instr := instr.(type) {
	case *ir.Alloc:
		root := p.addr.root()
		return root.frame == f && root.origin == instr
	case *ir.Store:
		return e.storeMayWrite(f, instr, p)
	case *ir.Call:
		return !e.private(p.addr.root()) && e.callMayWrite(f, instr, p)
	case *ir.Go, *ir.Send, *ir.Recv, *ir.Select, *ir.RunDefers:
		return !e.private(p.addr.root())
	case *ir.Defer:
		// A callee that panics and recovers runs it without a RunDefers.
		return f.caller != nil && !e.private(p.addr.root())
	}
	return false
}

// callMayWrite reads the callee with the arguments of this call if it can, and
// otherwise goes by types alone.
func (e *engine) callMayWrite(f *frame, call *ir.Call, p place) bool {
	if writes, known := p.writtenByKnown(&call.Call); known {
		return writes
	}
	callee := e.enter(f, call)
	if callee == nil || callee.fn.Recover != nil {
		return e.unreadMayWrite(f, call, p)
	}
	key := writeKey{callee, p.addr}
	writes, ok := e.writes[key]
	if !ok {
		writes = e.mayWriteIn(callee, e.outline(callee.fn).returning, p)
		e.writes[key] = writes
	}
	return writes
}

// writtenByKnown answers for the functions whose source is not read.
func (p place) writtenByKnown(call *ir.CallCommon) (writes, known bool) {
	switch builtinName(call) {
	case "":
	case "append", "copy", "clear":
		target := call.Args[0]
		if _, ok := core(target.Type()).(*types.Map); ok {
			return false, true
		}
		elem := sliceElem(target.Type())
		return p.punned() || fromUnsafe(target) ||
			p.fitsIn(elem) && (isAggregate(elem) || p.addr.kind == elemAddr || !p.addr.exact()), true
	default:
		return false, true
	}
	if onlyComputes(call) {
		return false, true
	}
	if outputBound(call) != nil {
		return p.punned() || p.fitsIn(types.Typ[types.Byte]), true
	}
	return true, false
}

const arenaPath = "github.com/zeroalloc/zeroalloc/arena"

// onlyComputes recognizes the functions that write nothing of their caller's,
// but are in assembly, in the runtime, or use package unsafe.
func onlyComputes(call *ir.CallCommon) bool {
	switch pkg, name := calleeName(call); pkg {
	case "math", "math/bits", "internal/bytealg":
		return true
	case "math/rand", "math/rand/v2", "hash/maphash":
		return name == "runtime_rand"
	case arenaPath: // these write only memory that nothing else refers to yet
		return slices.Contains([]string{"New", "TryNew", "MakeSlice", "TryMakeSlice", "String", "Concat", "FormatInt", "FormatFloat", "PadLeft"}, name)
	case "time":
		return slices.Contains([]string{"now", "runtimeNow", "runtimeNano", "runtimeIsBubbled"}, name)
	}
	return false
}

// storeMayWrite takes a nil frame for any activation that begins after p exists.
func (e *engine) storeMayWrite(f *frame, store *ir.Store, p place) bool {
	typ := pointee(store.Addr.Type())
	punned := p.punned() || fromUnsafe(store.Addr) || isSequence(p.typ) && inHeader(store.Addr)
	if f == nil {
		return !isFresh(store.Addr) && (punned || p.fitsIn(typ) && (isAggregate(typ) || !distinct(e.anyAddress(store.Addr), p.addr)))
	}
	if !punned && !p.fitsIn(typ) && !mayBeArgument(f, store.Addr) {
		return false
	}
	target := e.term(f, store.Addr)
	punned = punned || place{addr: target}.punned()
	if !punned && !p.fitsIn(typ) || e.separate(target.root(), p.addr.root()) {
		return false
	}
	return punned || isAggregate(typ) || !distinct(target, p.addr)
}

// unreadMayWrite reports whether anything that a call may run may write p. That
// is costly, so only a thorough engine finds out.
func (e *engine) unreadMayWrite(f *frame, call *ir.Call, p place) bool {
	if e.doubted = true; !e.thorough {
		return true
	}
	s := writeSearch{e, p, map[*ir.Function]bool{}}
	isPunned := func(arg ir.Value) bool { return pointee(arg.Type()) != nil && place{addr: e.term(f, arg)}.punned() }
	if slices.ContainsFunc(call.Call.Args, isPunned) {
		return true
	}
	if passed := passedFunc(f, call.Call.Value); passed != nil && len(call.Call.Args) == 0 && e.Body != nil {
		if s.callbackMayWrite(e.Body(passed)) {
			return true
		}
	} else if s.mayWrite(call) {
		return true
	}
	for fn := range s.seen {
		e.writes[writeKey{fn, p.addr}] = false
	}
	return false
}

// passedFunc returns the function that the caller of a frame passes for v, or nil.
func passedFunc(f *frame, v ir.Value) *ir.Function {
	p, ok := v.(*ir.Parameter)
	if !ok || f.caller == nil {
		return nil
	}
	return (&ir.CallCommon{Value: f.call.Call.Args[slices.Index(f.fn.Params, p)]}).StaticCallee()
}

// A writeSearch looks through functions without regard to their arguments.
type writeSearch struct {
	*engine
	place place
	seen  map[*ir.Function]bool
}

func (s writeSearch) callMayWrite(instr ir.CallInstruction) bool {
	call := instr.Common()
	if builtinName(call) == "recover" { // the blocks that only panic have been left out
		return true
	}
	if writes, known := s.place.writtenByKnown(call); known {
		return writes
	}
	if p, ok := call.Value.(*ir.Parameter); ok && s.seen[p.Parent()] && isOnlyCalled(p) {
		return false // each caller answers for what it passes
	}
	return s.valueMayWrite(call, instr.Parent(), func(fn *ir.Function) bool {
		if s.funcMayWrite(fn) {
			return true
		}
		for i, p := range fn.Params {
			// They line up from the end, because the receiver of an interface call is no argument.
			if at := len(call.Args) - len(fn.Params) + i; isOnlyCalled(p) && (at < 0 || s.valueMayWrite(&ir.CallCommon{Value: call.Args[at]}, instr.Parent(), s.callbackMayWrite)) {
				return true
			}
		}
		return false
	})
}

// valueMayWrite reports whether a test holds for some function that a call may run.
func (s writeSearch) valueMayWrite(call *ir.CallCommon, within *ir.Function, test func(*ir.Function) bool) bool {
	if callee := call.StaticCallee(); callee != nil {
		return s.Body == nil || test(s.Body(callee))
	}
	if s.Callees == nil {
		return true
	}
	bodies, complete := s.Callees(call, within)
	return !complete || slices.ContainsFunc(bodies, test)
}

// callbackMayWrite is funcMayWrite for a function whose arguments are not known.
func (s writeSearch) callbackMayWrite(fn *ir.Function) bool {
	return s.funcMayWrite(fn) || slices.ContainsFunc(fn.Params, isOnlyCalled)
}

func isOnlyCalled(p *ir.Parameter) bool {
	_, isFunc := p.Type().Underlying().(*types.Signature)
	return isFunc && len(*p.Referrers()) > 0 && !slices.ContainsFunc(*p.Referrers(), func(instr ir.Instruction) bool {
		call, ok := instr.(*ir.Call)
		return !ok || call.Call.IsInvoke() || slices.Contains(call.Call.Args, ir.Value(p))
	})
}

func (s writeSearch) funcMayWrite(fn *ir.Function) bool {
	if fn == nil || len(fn.Blocks) == 0 {
		return true
	}
	if _, isClear := s.writes[writeKey{fn, s.place.addr}]; isClear || s.seen[fn] {
		return false
	}
	if s.seen[fn] = true; len(s.seen) > maxSearchedFuncs || !s.step(len(fn.Blocks)) {
		return true
	}
	for _, b := range s.outline(fn).returning {
		if !s.step(len(b.Instrs)) || slices.ContainsFunc(b.Instrs, s.mayWrite) {
			return true
		}
	}
	return false
}

func (s writeSearch) mayWrite(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.Store:
		return s.storeMayWrite(nil, instr, s.place)
	case *ir.Go, *ir.Send, *ir.Recv, *ir.Select:
		return true
	case ir.CallInstruction:
		// A function that is given a punned pointer cannot tell.
		return builtinName(instr.Common()) == "" && slices.ContainsFunc(instr.Common().Args, isPunnedPointer) || s.callMayWrite(instr)
	}
	return false
}
