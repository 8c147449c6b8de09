package steady

import (
	"go/types"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Hot is the code that runs in a steady frame.
type Hot struct {
	// Funcs have been searched, each with the calls in it that lead to others of them.
	Funcs []*Func
	Calls map[ir.Instruction]bool

	// Unread are called too, but the search had no need of their source.
	Unread []*machine.Func
}

// Broken checks assumptions against the writes of hot code, and returns those that are newly found broken.
func (a *Analysis) Broken(assumptions []Assumption, hot Hot) (broken []Assumption) {
	assumptions = slices.DeleteFunc(slices.Clone(assumptions), func(x Assumption) bool { return a.broken[x] })
	if len(assumptions) == 0 {
		return nil
	}
	s := scan{Analysis: a, hot: hot, homes: map[string]bool{}, seen: map[*constprop.Env]bool{}, byName: map[string]*effect{}, byType: map[typeKey]*effect{}}
	for _, x := range assumptions {
		s.homes[x.Location.pkg] = true
	}
	for _, f := range hot.Funcs {
		s.function(f, hot.Calls)
	}
	for _, unread := range hot.Unread {
		if s.matters(a.prog.Home(unread), false) {
			for _, fn := range a.prog.SourcesUnder(unread.Body()) {
				s.enter(fn, constprop.Context{})
			}
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.function(s.queue[i], nil)
	}
	for _, x := range assumptions {
		if e := s.effectOn(x.Location); !a.broken[x] && (e.undoes&x.Invariant != 0 || x.Invariant == IsRefilled && !e.refills) {
			a.broken[x], broken = true, append(broken, x)
		}
	}
	return broken
}

// An effect is what hot code does to a location.
type effect struct {
	undoes    Invariant
	refills   bool
	isAliased bool    // its address is passed on, so that it may be written as a nameless location
	as        typeKey // for that
}

func (e *effect) add(other *effect) {
	if other != nil {
		e.undoes, e.refills = e.undoes|other.undoes, e.refills || other.refills
	}
}

type typeKey struct {
	typ   string
	kind  locationKind
	named bool
}

// A scan collects the effects of hot code.
type scan struct {
	*Analysis
	hot    Hot
	homes  map[string]bool // the packages that declare the locations in question
	seen   map[*constprop.Env]bool
	queue  []*Func
	byName map[string]*effect
	byType map[typeKey]*effect
}

// effectOn joins the effects on all that may be the same memory as a location. Two names are taken for two
// pieces of memory, and a location without a name may be any of its type.
func (s *scan) effectOn(at Location) (all effect) {
	own := s.byName[at.name]
	all.add(own)
	switch {
	case at.name == "" && at.kind == pointee:
		all.add(s.byType[typeKey{at.typ, pointee, false}])
		for _, e := range s.byName {
			if e.isAliased && e.as.typ == at.typ {
				all.add(e)
			}
		}
		all.add(s.byType[typeKey{at.typ, pointee, true}])
	case at.name == "":
		all.add(s.byType[typeKey{at.typ, at.kind, false}])
		all.add(s.byType[typeKey{at.typ, at.kind, true}])
	case at.kind != whole:
		all.add(s.byType[typeKey{at.typ, at.kind, false}])
	}
	if own != nil && own.isAliased {
		all.add(s.byType[own.as])
	}
	return all
}

func (s *scan) named(name string) *effect {
	if s.byName[name] == nil {
		s.byName[name] = new(effect)
	}
	return s.byName[name]
}

func (s *scan) record(at Location, e effect) {
	if at.name != "" {
		s.named(at.name).add(&e)
	}
	if key := (typeKey{at.typ, at.kind, at.name != ""}); at.kind != whole {
		if s.byType[key] == nil {
			s.byType[key] = new(effect)
		}
		s.byType[key].add(&e)
	}
}

// matters reports whether unread code of a package is worth reading for its writes.
func (s *scan) matters(pkg *source.Package, isGeneric bool) bool {
	return pkg != nil && pkg.Path != "sync" && pkg.Path != "sync/atomic" && (isGeneric || pkg.Tier() == source.User || s.homes[pkg.Path])
}

func (s *scan) enter(fn *ir.Function, c constprop.Context) {
	if env := s.world.Env(fn, c); !s.seen[env] {
		s.seen[env], s.queue = true, append(s.queue, s.Func(env, RootMemory))
	}
}

// function records the writes of a function, and queues the callees that the search has not read.
func (s *scan) function(f *Func, followed map[ir.Instruction]bool) {
	defer f.Forget()
	l := locator{f.Env.Types}
	var operands []*ir.Value
	for _, b := range f.Env.Fn.Blocks {
		if !f.Env.IsLive(b) || s.flow.NeverReturns(b) {
			continue
		}
		isSteady := sync.OnceValue(func() bool { return s.Best(f.blockClaims(b, nil)).Rule == 0 })
		for _, instr := range b.Instrs {
			for _, w := range l.directWrites(instr) {
				s.write(f, w, isSteady)
			}
			if call, ok := instr.(ir.CallInstruction); ok && !followed[instr] {
				s.call(f, call, isSteady)
			}
			operands = instr.Operands(operands[:0])
			s.noteAliases(l, instr, operands)
		}
	}
}

func (s *scan) call(f *Func, call ir.CallInstruction, isSteady func() bool) {
	callee := f.Env.Value(call.Common().Value)
	if _, isGo := call.(*ir.Go); isGo || callee.Func == nil || call.Common().IsInvoke() ||
		!s.matters(s.prog.Source.PackageOf(callee.Func), len(source.TypeArgsOf(callee.Func)) > 0) || s.isCold(callee.Func) || !isSteady() {
		return
	}
	if body := s.prog.Source.Body(callee.Func); body != nil {
		var args []constprop.Value
		for _, arg := range call.Common().Args {
			args = append(args, f.Env.Value(arg))
		}
		s.enter(body, callee.Enter(args))
	}
}

// noteAliases records the fields and variables whose addresses an instruction passes on.
func (s *scan) noteAliases(l locator, instr ir.Instruction, operands []*ir.Value) {
	switch instr.(type) {
	case *ir.Load, *ir.FieldAddr, *ir.IndexAddr, *ir.Slice:
		return
	}
	for _, operand := range operands {
		switch addr := (*operand).(type) {
		case *ir.FieldAddr, *ir.Global, *ir.IndexAddr:
			if store, ok := instr.(*ir.Store); !ok || store.Val == addr {
				if at := l.at(addr); at.name != "" {
					e := s.named(at.name)
					e.isAliased, e.as = true, typeKey{typ: l.typeName(typeid.Deref(addr.Type())), kind: pointee}
				}
			}
		}
	}
}

// write records a write, and for a struct or an array those of its parts.
func (s *scan) write(f *Func, w write, isSteady func() bool) {
	l := locator{f.Env.Types}
	if l.isMoved(w) {
		return
	}
	e := effect{refills: w.isInsert || w.isAppend() || w.value != nil && !isSlice(w.typ) && !l.isTakenFrom(w) && isPassedIn(w.value)}
	if kept := f.invariantsKeptBy(w); kept != keepsAll && isSteady() {
		e.undoes = keepsAll &^ kept
	}
	s.record(w.at, e)
	switch t := f.Env.Types.Apply(w.typ); u := t.Underlying().(type) {
	case *types.Struct:
		literal, _ := w.value.(*ir.CompositeValue)
		for i := range u.NumFields() {
			part := write{at: fieldLocation(t, i), typ: u.Field(i).Type(), block: w.block}
			if literal != nil {
				part.value = literal.Values[i]
			} else if w.value != nil && source.IsZero(w.value) {
				part.value = ir.NewConst(nil, part.typ, nil)
			}
			s.write(f, part, isSteady)
		}
	case *types.Array:
		s.write(f, write{at: w.at.inner(element, l.typeName(u.Elem())), typ: u.Elem(), block: w.block}, isSteady)
	}
}

// isPassedIn reports whether v is something that the function did not make, or zero.
func isPassedIn(v ir.Value) bool {
	switch v.(type) {
	case *ir.Const, *ir.Alloc:
		return false
	}
	return true
}

// isMoved reports whether a write puts back what was at its location, as a swap of two elements does.
func (l locator) isMoved(w write) bool {
	if w.value == nil {
		return false
	}
	if at, from := l.source(w.value); from != nil && at == w.at {
		return true
	}
	// All the elements of a slice.
	return w.at.kind == element && isSlice(w.value.Type()) && !types.Identical(w.value.Type(), w.typ) && l.elementOf(w.value) == w.at
}

// invariantsKeptBy returns the invariants that still hold after a write, if they did before.
func (f *Func) invariantsKeptBy(w write) (kept Invariant) {
	if w.value == nil {
		return 0
	}
	if _, isStruct := w.typ.Underlying().(*types.Struct); !isStruct || w.isInsert {
		kept |= KeepsEntries
	}
	for _, invariant := range []Invariant{StaysSet, StaysFilled, StaysClear} {
		if (invariant != StaysFilled || isSlice(w.typ) || typeid.IsString(w.typ)) && f.makes(w, invariant) {
			kept |= invariant
		}
	}
	if !isSlice(w.value.Type()) {
		return kept | when(w.isInsert, KeepsLength)
	}
	return kept | f.sizesKeptBy(w) | when(w.isInsert, KeepsLength)
}

func (f *Func) sizesKeptBy(w write) (kept Invariant) {
	l, fs := locator{f.Env.Types}, f.familiesOf(f.Env.Fn, 0)
	isAt := func(v ir.Value) bool {
		at, from := l.source(v)
		return from != nil && at == w.at
	}
	if slice, ok := w.value.(*ir.Slice); ok && isAt(slice.X) {
		kept |= StaysSet
	}
	for test := range controlflow.Tests(w.block) {
		if large := tooLarge(test); large != nil && isAt(large) {
			return kept | KeepsCapacity
		}
	}
	fam := fs.family(w.value)
	isOwn, isSwapped := true, true
	for _, origin := range fam.origins {
		if !isAt(origin) && !fs.isEnlargement(origin) {
			isOwn, isSwapped = false, isSwapped && f.isSwappedWith(origin, w)
		}
	}
	if isOwn && !fam.isResliced {
		kept |= KeepsLength | StaysFilled
	}
	return kept | when(isOwn, StaysSet) | when(isSwapped, KeepsCapacity)
}

// isSwappedWith reports whether v is read from a location that gets what a write replaces, as with two buffers.
func (f *Func) isSwappedWith(v ir.Value, w write) bool {
	l, fs := locator{f.Env.Types}, f.familiesOf(f.Env.Fn, 0)
	other, from := l.source(v)
	if from == nil {
		return false
	}
	for instr := range source.Instructions(f.Env.Fn) {
		if store, ok := instr.(*ir.Store); ok && isSlice(store.Val.Type()) && l.at(store.Addr) == other &&
			slices.ContainsFunc(fs.family(store.Val).origins, func(origin ir.Value) bool { at, from := l.source(origin); return from != nil && at == w.at }) {
			return true
		}
	}
	return false
}
