package proof

import (
	"go/types"
	"maps"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// This file holds the one analysis of what an instruction may write.

// maxSearchedFuncs is how many functions are read to show that one call does
// not write a place.
const maxSearchedFuncs = 300

// A binding is what the calls that lead to a function say of the types in it.
type binding struct {
	types    typeid.Args // a parameter that has none may be any type
	isPunned bool        // one of them passes a pointer or slice made from an unsafe.Pointer
}

func (f *frame) binding() binding {
	if f.caller == nil {
		return binding{}
	}
	if f.bound == nil {
		outer, call := f.caller.binding(), &f.call.Call
		f.bound = &binding{
			types:    outer.typesOf(call.StaticCallee(), f.fn, f.caller.fn),
			isPunned: outer.isPunned || slices.ContainsFunc(call.Args, isPunnedPointer),
		}
	}
	return *f.bound
}

// typesOf returns the type arguments in the body of a callee that is named within the function that b is of.
func (b binding) typesOf(callee, body, within *ir.Function) typeid.Args {
	if callee.Parent() == within {
		return b.types
	}
	given := callee.TypeArgs()
	if body == nil || len(given) == 0 || body.TypeParams().Len() != len(given) {
		return nil
	}
	args := typeid.Args{}
	for i, arg := range given {
		if arg = b.types.Apply(arg); !typeid.IsGeneric(arg) {
			args[body.TypeParams().At(i)] = arg
		}
	}
	return args
}

// mayBePunned reports whether what a pointer or slice refers to may be of another type than it says.
func (b binding) mayBePunned(v ir.Value) bool { return fromUnsafe(v) || b.isPunned && !isFresh(v) }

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
		return e.storeMayWrite(f, f.binding(), instr, p)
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
	if writes, known := p.writtenByKnown(&call.Call, f.binding()); known {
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

// storeMayWrite takes a nil frame for any activation that begins after p exists.
func (e *engine) storeMayWrite(f *frame, b binding, store *ir.Store, p place) bool {
	typ := b.types.Apply(pointee(store.Addr.Type()))
	punned := p.punned() || b.mayBePunned(store.Addr) || isSequence(p.typ) && inHeader(store.Addr, b.types)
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
	s := writeSearch{engine: e, place: p, binding: f.binding(), seen: map[*ir.Function][]typeid.Args{}, count: new(int)}
	isPunned := func(arg ir.Value) bool { return pointee(arg.Type()) != nil && place{addr: e.term(f, arg)}.punned() }
	if s.isPunned || slices.ContainsFunc(call.Call.Args, isPunned) {
		return true
	}
	if passed := passedFunc(f, call.Call.Value); passed != nil && len(call.Call.Args) == 0 && e.Body != nil {
		s.binding = f.caller.binding()
		if s.valueMayWrite(&ir.CallCommon{Value: passed}, f.caller.fn, writeSearch.callbackMayWrite) {
			return true
		}
	} else if s.mayWrite(call) {
		return true
	}
	for fn := range s.seen {
		if s.hasSeen(fn, nil) {
			e.writes[writeKey{fn, p.addr}] = false
		}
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

// A writeSearch looks through functions with no regard to their arguments, other than types.
type writeSearch struct {
	*engine
	binding // of the function being read
	place   place
	seen    map[*ir.Function][]typeid.Args
	count   *int // of those
}

// hasSeen reports whether fn has been read with those type arguments, or with any.
func (s writeSearch) hasSeen(fn *ir.Function, args typeid.Args) bool {
	return slices.ContainsFunc(s.seen[fn], func(seen typeid.Args) bool {
		return len(seen) == 0 || maps.EqualFunc(seen, args, types.Identical)
	})
}

func (s writeSearch) callMayWrite(instr ir.CallInstruction) bool {
	call := instr.Common()
	if builtinName(call) == "recover" { // the blocks that only panic have been left out
		return true
	}
	if writes, known := s.place.writtenByKnown(call, s.binding); known {
		return writes
	}
	if p, ok := call.Value.(*ir.Parameter); ok && s.seen[p.Parent()] != nil && isOnlyCalled(p) {
		return false // each caller answers for what it passes
	}
	return s.valueMayWrite(call, instr.Parent(), func(callee writeSearch, fn *ir.Function) bool {
		if callee.funcMayWrite(fn) {
			return true
		}
		for i, p := range fn.Params {
			// They line up from the end, because the receiver of an interface call is no argument.
			if at := len(call.Args) - len(fn.Params) + i; isOnlyCalled(p) && (at < 0 || s.valueMayWrite(&ir.CallCommon{Value: call.Args[at]}, instr.Parent(), writeSearch.callbackMayWrite)) {
				return true
			}
		}
		return false
	})
}

// valueMayWrite reports whether a test holds for some function that a call may run.
func (s writeSearch) valueMayWrite(call *ir.CallCommon, within *ir.Function, test func(writeSearch, *ir.Function) bool) bool {
	if callee := call.StaticCallee(); callee != nil {
		if s.Body == nil {
			return true
		}
		body := s.Body(callee)
		s.types = s.typesOf(callee, body, within)
		return test(s, body)
	}
	if s.Callees == nil {
		return true
	}
	bodies, complete := s.Callees(call, within)
	s.types = nil
	return !complete || slices.ContainsFunc(bodies, func(fn *ir.Function) bool { return test(s, fn) })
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
	if _, isClear := s.writes[writeKey{fn, s.place.addr}]; isClear || s.hasSeen(fn, s.types) {
		return false
	}
	s.seen[fn] = append(s.seen[fn], s.types)
	if *s.count++; *s.count > maxSearchedFuncs || !s.step(len(fn.Blocks)) {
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
		return s.storeMayWrite(nil, s.binding, instr, s.place)
	case *ir.Go, *ir.Send, *ir.Recv, *ir.Select:
		return true
	case ir.CallInstruction:
		// A function that is given a punned pointer cannot tell.
		return builtinName(instr.Common()) == "" && slices.ContainsFunc(instr.Common().Args, isPunnedPointer) || s.callMayWrite(instr)
	}
	return false
}
