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

// onlyComputes recognizes the functions of the standard library that write
// nothing, but may be in assembly or in the runtime.
func onlyComputes(call *ir.CallCommon) bool {
	switch pkg, name := calleeName(call); pkg {
	case "math", "math/bits", "internal/bytealg":
		return true
	case "math/rand", "math/rand/v2", "hash/maphash":
		return name == "runtime_rand"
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
	if slices.ContainsFunc(call.Call.Args, isPunned) || s.mayWrite(call) {
		return true
	}
	for fn := range s.seen {
		e.writes[writeKey{fn, p.addr}] = false
	}
	return false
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
	if callee := call.StaticCallee(); callee != nil {
		return s.Body == nil || s.funcMayWrite(s.Body(callee))
	}
	if s.Callees == nil {
		return true
	}
	bodies, complete := s.Callees(call, instr.Parent())
	return !complete || slices.ContainsFunc(bodies, s.funcMayWrite)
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
