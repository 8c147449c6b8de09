package steady

import (
	"go/types"
	"slices"
	"strings"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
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
	s := scan{Analysis: a, hot: hot, homes: map[string]bool{}, seen: map[entryKey]bool{}, byName: map[string]*effect{}, byType: map[typeKey]*effect{}, scanned: map[*ir.Function][]*Func{}}
	for _, x := range assumptions {
		s.homes[x.Location.pkg] = true
	}
	s.mayRecover = slices.ContainsFunc(hot.Funcs, func(f *Func) bool { return f.Env.Fn.Recover != nil && !s.isStandard(f) })
	for _, f := range hot.Funcs {
		if !slices.Contains(s.scanned[f.Env.Fn], f) {
			s.function(entry{Func: f}, hot.Calls)
		}
	}
	isEntered := map[*machine.Func]bool{}
	for _, unread := range hot.Unread {
		if !isEntered[unread] && s.matters(a.prog.Home(unread), false) {
			isEntered[unread] = true
			for _, fn := range a.prog.SourcesUnder(unread.Body()) {
				s.enter(s.world.Env(fn, constprop.Context{}), Claim{})
			}
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.function(s.queue[i], nil)
	}
	l, isAsked := ledger{&s, map[Assumption]bool{}}, map[Assumption]bool{}
	for _, x := range assumptions {
		if !isAsked[x] && !l.isKept(x) {
			broken = append(broken, x)
		}
		isAsked[x] = true
	}
	for _, x := range broken { // only now, since writes are judged as they are asked about
		a.broken[x] = true
	}
	return broken
}

// An effect is what hot code does to a location.
type effect struct {
	pending   []func() effect // of writes that are yet to be judged: few locations are ever asked about
	undoes    Invariant
	reliances []reliance
	refills   bool
	isAliased bool     // its address is passed on, so that it may be written as a nameless location
	as        typeKey  // for that
	twins     []string // what it is swapped with, and the same field of the structs that a pointer to its own is converted to or from
	holds     string   // the type that is written there
}

func (e *effect) add(other *effect) {
	if other != nil {
		for _, judge := range other.pending {
			other.add(new(judge()))
		}
		other.pending = nil
		e.undoes, e.refills = e.undoes|other.undoes, e.refills || other.refills
		e.reliances = append(e.reliances, other.reliances...)
	}
}

type typeKey struct {
	typ   string
	kind  locationKind
	named bool
	stray bool // written through a pointer that was kept in memory, which set-up may have aimed at anything
}

// A scan collects the effects of hot code.
type scan struct {
	*Analysis
	hot    Hot
	homes  map[string]bool // the packages that declare the locations in question
	seen   map[entryKey]bool
	queue  []entry
	byName map[string]*effect
	byType map[typeKey]*effect

	scanned map[*ir.Function][]*Func

	mayRecover bool // so a path to a panic may run in every frame
}

// effectOn joins the effects on all that may be the same memory as a location. Two names are taken for two
// pieces of memory, and a location without a name may be any of its type.
func (s *scan) effectOn(at Location) (all effect) {
	own := s.byName[at.name]
	all.add(own)
	for end := len(strings.TrimRight(at.name, "0123456789")); end <= len(at.name); end++ { // each field that it may lie in
		if field := s.byName[at.name[:end]]; field != nil {
			for _, twin := range s.twinsOf(field) {
				all.add(s.byName[twin+at.name[end:]])
			}
		}
	}
	switch {
	case at.name == "" && at.kind == pointee:
		all.add(s.byType[typeKey{typ: at.typ, kind: pointee}])
		for _, e := range s.byName {
			if e.isAliased && e.as.typ == at.typ {
				all.add(e)
			}
		}
		all.add(s.byType[typeKey{typ: at.typ, kind: pointee, named: true}])
	case at.name == "":
		all.add(s.byType[typeKey{typ: at.typ, kind: at.kind}])
		all.add(s.byType[typeKey{typ: at.typ, kind: at.kind, named: true}])
	case at.kind != whole:
		all.add(s.byType[typeKey{typ: at.typ, kind: at.kind}])
	}
	if own != nil && own.isAliased {
		all.add(s.byType[own.as])
	}
	if own != nil && own.holds != "" {
		all.add(s.byType[typeKey{typ: own.holds, kind: pointee, stray: true}])
	}
	return all
}

// twinsOf returns the twins of a location, and theirs.
func (s *scan) twinsOf(e *effect) (all []string) {
	for queue := slices.Clone(e.twins); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !slices.Contains(all, name) {
			if all = append(all, name); s.byName[name] != nil {
				queue = append(queue, s.byName[name].twins...)
			}
		}
	}
	return all
}

func (s *scan) named(name string) *effect {
	if s.byName[name] == nil {
		s.byName[name] = new(effect)
	}
	return s.byName[name]
}

func (e *effect) expect(judge func() effect) { e.pending = append(e.pending, judge) }

func (s *scan) record(at Location, judge func() effect) {
	if at.name != "" {
		s.named(at.name).expect(judge)
	}
	if at.kind != whole {
		s.typed(typeKey{typ: at.typ, kind: at.kind, named: at.name != ""}).expect(judge)
	}
}

func (s *scan) typed(key typeKey) *effect {
	if s.byType[key] == nil {
		s.byType[key] = new(effect)
	}
	return s.byType[key]
}

func (s *scan) isStandard(f *Func) bool {
	return s.prog.Source.PackageOf(f.Env.Fn).Tier() == source.Standard
}

// matters reports whether unread code of a package is worth reading for its writes.
func (s *scan) matters(pkg *source.Package, isGeneric bool) bool {
	if pkg == nil || pkg.Path == "sync" || pkg.Path == "sync/atomic" {
		return false
	}
	// The runtime's one generic function, AddCleanup, writes nothing that it is given.
	return isGeneric && pkg.Path != "runtime" || pkg.Tier() == source.User || s.homes[pkg.Path]
}

// An entry is a function to scan, with the claim of the call that leads to it.
type entry struct {
	*Func
	under Claim
}

type entryKey struct {
	env   *constprop.Env
	under Assumption
}

func (s *scan) enter(env *constprop.Env, under Claim) {
	key := entryKey{env: env}
	if under.Rule != 0 {
		key.under = under.Assumes[0]
	}
	if !s.seen[key] {
		s.seen[key], s.queue = true, append(s.queue, entry{s.Func(key.env, RootMemory), under})
	}
}

// function records the writes of a function, and queues the callees that the search has not read.
func (s *scan) function(e entry, followed map[ir.Instruction]bool) {
	f := e.Func
	defer f.Forget()
	s.scanned[f.Env.Fn] = append(s.scanned[f.Env.Fn], f)
	l := locator{f.Env.Types}
	var operands []*ir.Value
	for _, b := range f.Env.Fn.Blocks {
		if !f.Env.IsLive(b) || s.flow.NeverReturns(b) && !(s.mayRecover && s.flow.EndingOf(b) == controlflow.Panics && !s.isStandard(f)) {
			continue
		}
		claim := func() Claim {
			if own := s.Best(f.claimsOf(b)); e.under.Rule == 0 || own.Rule == ErrorPath {
				return own
			}
			return e.under
		}
		for _, instr := range b.Instrs {
			for _, w := range l.directWrites(instr) {
				s.write(f, w, claim)
				s.noteCopy(l, w)
				s.noteSwap(f, w)
			}
			if call, ok := instr.(ir.CallInstruction); ok && !followed[instr] {
				s.call(f, call, claim)
			}
			operands = instr.Operands(operands[:0])
			s.noteAliases(l, instr, operands)
		}
	}
}

// claimsOf returns the claims of a whole block. Each round of the search asks for them again.
func (f *Func) claimsOf(b *ir.BasicBlock) []Claim {
	claims, ok := f.claims[b]
	if !ok {
		if f.claims == nil {
			f.claims = map[*ir.BasicBlock][]Claim{}
		}
		claims = f.blockClaims(b, nil)
		f.claims[b] = claims
	}
	return claims
}

type callKey struct {
	in   *constprop.Env
	call ir.CallInstruction
}

func (s *scan) call(f *Func, call ir.CallInstruction, claim func() Claim) {
	callee := f.Env.Value(call.Common().Value)
	var args []constprop.Value
	if call.Common().IsInvoke() { // the compiler may have resolved it, and then the search did not
		callee, args = constprop.Value{Func: s.methodOf(callee.Type, call.Common().Method)}, []constprop.Value{{}}
	}
	if _, isGo := call.(*ir.Go); isGo || callee.Func == nil ||
		!s.matters(s.prog.Source.PackageOf(callee.Func), len(source.TypeArgsOf(callee.Func)) > 0) || s.isCold(callee.Func) {
		return
	}
	if claim().Rule != 0 && (len(claim().Assumes) == 0 || s.isStandard(f)) {
		return
	}
	key := callKey{f.Env, call}
	env, ok := s.entered[key]
	if !ok {
		if body := s.prog.Source.Body(callee.Func); body != nil {
			for _, arg := range call.Common().Args {
				args = append(args, f.Env.Value(arg))
			}
			env = s.world.Env(body, callee.Enter(args))
		}
		s.entered[key] = env
	}
	if env != nil {
		s.enter(env, claim())
	}
}

// methodOf returns the method of a type of the user's, which may be nil, for that of an interface.
func (s *scan) methodOf(t types.Type, m *types.Func) *ir.Function {
	if t == nil || !s.graph.HasOwnMethods(t) {
		return nil
	}
	if method, _, iface := callgraph.Select(t, m); method != nil && iface == nil {
		return s.prog.Source.Declared(method)
	}
	return nil
}

// noteAliases records the fields and variables whose addresses an instruction passes on.
func (s *scan) noteAliases(l locator, instr ir.Instruction, operands []*ir.Value) {
	switch instr := instr.(type) {
	case *ir.Load, *ir.FieldAddr, *ir.IndexAddr, *ir.Slice:
		return
	case *ir.ChangeType:
		if from, to := instr.X.Type(), instr.Type(); typeid.Struct(from) != nil && typeid.Struct(to) != nil {
			for i := range typeid.Struct(to).NumFields() {
				a, b := fieldLocation(from, i).name, fieldLocation(to, i).name
				s.named(a).twins, s.named(b).twins = append(s.named(a).twins, b), append(s.named(b).twins, a)
			}
		}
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

// noteCopy records that a container has got a second name, as when two buffers are swapped.
func (s *scan) noteCopy(l locator, w write) {
	if w.value == nil || !isSlice(w.typ) && !isMap(w.typ) {
		return
	}
	if from, ok := l.holder(w.value, map[ir.Value]bool{}); ok && from != w.at {
		elem := l.typeName(elemOf(w.typ))
		for _, at := range []Location{from, w.at} {
			if at.name != "" {
				e := s.named(at.inner(element, elem).name)
				e.isAliased, e.as = true, typeKey{typ: elem, kind: element, named: true}
			}
		}
	}
}

// noteSwap records that a location gets the buffer of another, and so loses what that one loses.
func (s *scan) noteSwap(f *Func, w write) {
	if w.value == nil || w.at.name == "" || !isSlice(w.typ) || !isSlice(w.value.Type()) {
		return
	}
	for _, origin := range f.families().family(w.value).origins {
		if other, _ := (locator{f.Env.Types}).source(origin); other.name != "" && f.isSwappedWith(origin, w) {
			s.named(w.at.name).twins = append(s.named(w.at.name).twins, other.name)
		}
	}
}

// write records a write, and for a struct or an array those of its parts.
func (s *scan) write(f *Func, w write, claim func() Claim) {
	l := locator{f.Env.Types}
	if f.isOutdated(w) {
		w.value = nil
	} else if l.isMoved(w) {
		return
	}
	judge := sync.OnceValue(func() effect { return s.judge(f, w, claim) })
	s.record(w.at, judge)
	if _, isKeptPointer := w.addr.(*ir.Load); isKeptPointer && w.at.kind == pointee && !s.isStandard(f) {
		s.typed(typeKey{typ: w.at.typ, kind: pointee, stray: true}).expect(judge)
	} else if w.at.name != "" && isSlice(w.typ) {
		s.named(w.at.name).holds = l.typeName(w.typ)
	}
	if isWriteBack(w.value) { // its parts are recorded where they change
		return
	}
	switch t := f.Env.Types.Apply(w.typ); u := t.Underlying().(type) {
	case *types.Struct:
		literal, _ := w.value.(*ir.CompositeValue)
		for i := range u.NumFields() {
			part := write{at: fieldLocation(t, i), root: w.root, typ: u.Field(i).Type(), block: w.block}
			if literal != nil {
				part.value = literal.Values[i]
			} else if w.value != nil && source.IsZero(w.value) {
				part.value = ir.NewConst(nil, part.typ, nil)
			}
			s.write(f, part, claim)
		}
	case *types.Array:
		s.write(f, write{at: w.at.inner(element, l.typeName(u.Elem())), typ: u.Elem(), block: w.block}, claim)
	}
}

// judge returns the effect of one write.
func (s *scan) judge(f *Func, w write, claim func() Claim) effect {
	l := locator{f.Env.Types}
	e := effect{refills: w.isInsert || w.isAppend() || w.value != nil && !isSlice(w.typ) && !l.isTakenFrom(w) && isPassedIn(w.value)}
	e.refills = e.refills && claim().Rule.Class() < finding.Once
	if undoes := keepsAll &^ (f.invariantsKeptBy(w) | s.keptByCallers(w)); undoes != 0 && claim().Rule == 0 {
		e.undoes = undoes
	} else if undoes != 0 {
		e.reliances = []reliance{{undoes, claim().Assumes}}
		_, isKeptPointer := w.addr.(*ir.Load)
		for _, x := range when(w.addr != nil && !s.isStandard(f) && isReset(w), claim().Assumes) {
			e.undoes |= when(x.Location == w.at || isKeptPointer && w.at.kind == pointee, undoes&x.Invariant) // the branch takes back what it has done
		}
	}
	return e
}

// keptByCallers returns the invariants that a write of a slice parameter keeps with all that hot code passes, as
// when a reset is given the buffer that its receiver has.
func (s *scan) keptByCallers(w write) Invariant {
	p, isPassed := w.value.(*ir.Parameter)
	owner, isOwned := w.root.(*ir.Parameter)
	if !isPassed || !isOwned || !isSlice(w.typ) || w.at.kind != whole || p.Parent().Object() == nil || s.prog.Source.IsMarked(p.Parent()) {
		return 0
	}
	params := p.Parent().Params
	calls, complete := s.graph.Callers(p.Parent())
	kept, isHot := when(complete, keepsAll), false
	for _, call := range calls {
		args := call.Common().Args
		if calleeName(call) == "" || len(args) != len(params) {
			return 0
		}
		for _, caller := range s.scanned[call.Parent()] {
			if caller.Env.IsLive(call.Block()) {
				root := controlflow.Enclosing(args[slices.Index(params, owner)])
				kept &= caller.invariantsKeptBy(write{at: w.at, root: root, typ: w.typ, value: args[slices.Index(params, p)], block: call.Block(), inCallee: true})
				isHot = true
			}
		}
	}
	return when(isHot, kept)
}
