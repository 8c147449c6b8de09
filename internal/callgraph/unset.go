package callgraph

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Bits returns the bits that anything in the program can set in a flag or an option, which v is read from.
// They are 0 if it always has its zero value, whatever its type, and all ones if they are not known.
func (g *Graph) Bits(v ir.Value) uint64 {
	var all bits
	for _, f := range g.solved(g.bitsNode(v)).AppendTo(nil) {
		some, ok := g.subjects[f].(bits)
		if !ok {
			return math.MaxUint64
		}
		all |= some
	}
	return uint64(all)
}

// bits is the fact that a constant may get to a value.
type bits uint32

type bitsStep struct{ of any }

func (g *Graph) bitsNode(v ir.Value) *node {
	switch v := v.(type) {
	case *ir.Load:
		return g.bitsAt(v.X)
	case *ir.Field:
		return g.bitsOfField(FieldOf(v.X.Type(), v.Field))
	}
	return g.step(sources, bitsStep{v}, func(t trace) { t.bitsFrom(t.inputsOf(v)) })
}

type addressStep struct{ ir.Value }

func (g *Graph) bitsAt(addr ir.Value) *node {
	switch addr := controlflow.Variable(addr).(type) {
	case *ir.Global:
		if typeid.IsString(typeid.Deref(addr.Type())) { // the linker can set it
			break
		}
		return g.step(sources, bitsStep{source.GlobalName(addr)}, func(t trace) { t.setsGlobal(addr) })
	case *ir.FieldAddr:
		return g.bitsOfField(FieldOf(addr.X.Type(), addr.Field))
	case *ir.Alloc:
		return g.step(sources, addressStep{addr}, func(t trace) {
			stored := controlflow.OnlyValue(addr)
			t.bitsFrom([]ir.Value{stored}, stored != nil)
		})
	}
	return g.step(sources, addressStep{}, func(t trace) { t.add(lost) })
}

func (g *Graph) bitsOfField(f Field) *node {
	return g.step(sources, bitsStep{f}, func(t trace) { t.setsField(f) })
}

// bitsFrom adds the bits of some values. Most variables are plainly no options, and then none is followed.
func (t trace) bitsFrom(values []ir.Value, complete bool) {
	if !complete || slices.ContainsFunc(values, isNoSetting) {
		t.add(lost)
		return
	}
	for _, v := range values {
		if c, ok := v.(*ir.Const); !ok {
			t.include(t.bitsNode(v))
		} else if !source.IsZero(c) {
			t.add(t.fact(bits(c.Int64())))
		}
	}
}

// isNoSetting reports whether the bits of v are not worth tracing, or cannot be.
func isNoSetting(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const:
		if source.IsZero(v) {
			return false
		}
		return v.Value.Kind() != constant.Int || constant.Sign(v.Value) < 0 || constant.BitLen(v.Value) > 31 || !typeid.IsInteger(v.Type())
	case *ir.BinOp:
		return v.Op != token.OR && v.Op != token.XOR && v.Op != token.AND && v.Op != token.AND_NOT
	case *ir.Convert: // a short signed integer may wrap around, and then be extended
		to, _ := v.Type().Underlying().(*types.Basic)
		return !typeid.IsInteger(v.X.Type()) || !typeid.IsInteger(v.Type()) || to.Kind() == types.Int8 || to.Kind() == types.Int16
	case *ir.ChangeType:
		return isBoxing(v)
	case *ir.Load, *ir.Field, *ir.Phi, *ir.Parameter, *ir.Call:
		return false
	}
	return true
}

// inputsOf returns the values that v has its bits from. It adds those that take a step of their own.
func (t trace) inputsOf(v ir.Value) (inputs []ir.Value, complete bool) {
	if isNoSetting(v) {
		return nil, false
	}
	switch v := v.(type) {
	case *ir.BinOp:
		if v.Op == token.AND || v.Op == token.AND_NOT {
			return []ir.Value{v.X}, true
		}
		return []ir.Value{v.X, v.Y}, true
	case *ir.Convert:
		return []ir.Value{v.X}, true
	case *ir.ChangeType:
		return []ir.Value{v.X}, true
	case *ir.Phi:
		return v.Edges, true
	case *ir.Parameter:
		return nil, t.bitsOfArguments(v)
	case *ir.Call:
		if strings.HasPrefix(atomicName(v), "Load") {
			t.include(t.bitsAt(v.Call.Args[0]))
			return nil, true
		}
		callee, src := v.Call.StaticCallee(), t.prog.Source
		if callee == nil || source.IsWrapper(callee) || src.PackageOf(callee) != src.PackageOf(v.Parent()) {
			break
		}
		if body := t.bodyOf(callee); body != nil && body.Recover == nil {
			for b := range body.Returns() {
				inputs = append(inputs, b.Control().(*ir.Return).Results[0])
			}
			return inputs, true
		}
	}
	return nil, false
}

// atomicName returns the name of the function or method of sync/atomic that an instruction calls, or "".
func atomicName(instr ir.Instruction) string {
	if call, ok := instr.(*ir.Call); ok && PackageOfCallee(&call.Call) == "sync/atomic" && !source.IsWrapper(call.Call.StaticCallee()) {
		return call.Call.StaticCallee().Object().Name()
	}
	return ""
}

// bitsOfArguments adds what the callers pass for a parameter, unless some may be out of view.
func (t trace) bitsOfArguments(p *ir.Parameter) bool {
	fn := p.Parent()
	f, declared := fn.Object().(*types.Func)
	if !declared || source.IsWrapper(fn) || fn.Signature.Recv() != nil && p == fn.Params[0] || t.prog.Source.IsMarked(fn) {
		return false
	}
	home := t.prog.Source.PackageOf(fn)
	if !hasOnlyGo(home) {
		return false
	}
	isChecked := home.Tier() == source.User || t.Reach().IsLibrary(home.Package)
	if (isChecked || f.Exported()) && t.isOpen(home) || (isChecked || slices.ContainsFunc(t.prog.Compiled(fn), t.Reach().IsCalledByLinkName)) && !t.hasCallers(f) {
		return false
	}
	fromEnd := len(fn.Params) - slices.Index(fn.Params, p)
	t.eachCaller(fn, func(site ir.CallInstruction) {
		args := site.Common().Args
		t.bitsFrom(args[len(args)-fromEnd:][:1], true)
	})
	return true
}

// isOpen reports whether an importer outside the build could get at the values of a package: they are the
// user's, a mark names them, the user's declarations name a type that may lead to them, or it shares one.
func (g *Graph) isOpen(home *source.Package) (open bool) {
	if g.prog.PackageView || g.Reach().IsClosed() || home.Tier() == source.User {
		return g.prog.PackageView || !g.Reach().IsClosed()
	}
	above := g.dependentsOf(home)
	note := func(named *types.Package) string {
		pkg := g.prog.Source.Package(named.Path())
		open = open || pkg.Tier() != source.User && slices.Contains(above, pkg)
		return ""
	}
	for _, pkg := range above {
		if pkg.Tier() != source.User {
			open = open || g.Reach().IsLibrary(pkg.Package)
			continue
		}
		scope := pkg.Types().Scope()
		for _, name := range scope.Names() {
			obj := scope.Lookup(name)
			if _, isType := obj.(*types.TypeName); isType || obj.Exported() {
				types.ObjectString(obj, note)
			}
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
				for m := range named.Methods() {
					types.ObjectString(m, note)
				}
			}
		}
	}
	return open || g.isHandedOut(home) || g.usesDefault(home)
}

// isHandedOut reports whether the user returns a value of a package's type in an interface, or exports one so.
func (g *Graph) isHandedOut(home *source.Package) bool {
	handsOut := func(instr ir.Instruction) bool {
		if store, ok := instr.(*ir.Store); ok {
			v, ok := store.Addr.(*ir.Global)
			return ok && token.IsExported(v.Name())
		}
		_, ok := instr.(*ir.Return)
		return ok
	}
	return slices.ContainsFunc(g.openUsers(g.dependentsOf(home)), func(idx *index) bool {
		return slices.ContainsFunc(idx.boxes, func(b box) bool {
			boxed, ok := b.at.(ir.Value)
			return ok && isSettable(b.of.Type(), home) && slices.ContainsFunc(*boxed.Referrers(), handsOut)
		})
	})
}

// usesDefault reports whether the user works with a value that a package keeps for all, as log.Print does.
func (g *Graph) usesDefault(home *source.Package) bool {
	scope := home.Types().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		if v, ok := scope.Lookup(name).(*types.Var); !ok || !isSettable(v.Type(), home) {
			return false
		}
		own, complete := g.open([]*source.Package{home}, spelling(name))
		name = home.Path + "." + name
		return !complete || slices.ContainsFunc(g.openUsers(g.dependentsOf(home)), func(user *index) bool {
			return user.globals[name] != nil || len(own) > 0 && slices.ContainsFunc(own[0].globals[name], func(u use) bool {
				f, ok := u.at.Parent().Object().(*types.Func)
				return ok && f.Signature().Recv() == nil && user.funcs[typeid.Func(f)] != nil
			})
		})
	})
}

// isSettable reports whether t, or what it points to, is a type of a package that has a setter.
func isSettable(t types.Type, home *source.Package) bool {
	named, ok := types.Unalias(typeid.Deref(t)).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == home.Path &&
		slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return strings.HasPrefix(m.Name(), "Set") })
}

// hasOnlyGo reports whether a package, which may be nil, has no assembly or C. The runtime shares memory with
// those of the standard library that use unsafe.
func hasOnlyGo(pkg *source.Package) bool {
	return pkg != nil && len(pkg.Assembly) == 0 && pkg.Imports["runtime/cgo"] == nil && (pkg.Tier() != source.Standard || pkg.Imports["unsafe"] == nil)
}

// isInReach reports whether all code that can store in what a package declares is Go source in the build.
func (g *Graph) isInReach(home *source.Package, name string) bool {
	return hasOnlyGo(home) &&
		(!token.IsExported(name) || home.Name == "main" || home.Tier() != source.Standard && !g.prog.PackageView && g.Reach().IsClosed())
}

// stored returns what a use of an address may leave there, if it is a store. It is not ok if that is not known.
func stored(addr ir.Value, instr ir.Instruction) (v ir.Value, ok bool) {
	switch instr := instr.(type) {
	case *ir.Load:
		return nil, true
	case *ir.Store:
		return instr.Val, instr.Addr == addr
	}
	switch name := atomicName(instr); {
	case strings.HasPrefix(name, "Load"):
		return nil, true
	case strings.HasPrefix(name, "Store"), strings.Contains(name, "Swap"):
		args := instr.(*ir.Call).Call.Args
		return args[len(args)-1], !slices.Contains(args[1:], addr)
	}
	return nil, false
}

func (t trace) setsGlobal(v *ir.Global) {
	home := t.prog.Source.Package(v.Pkg.Pkg.Path())
	if !t.isInReach(home, v.Name()) || home.Imports["unsafe"] != nil && home.Spells("linkname") {
		t.add(lost)
		return
	}
	references, complete := t.globalReferences(v)
	isOpen := t.prog.PackageView || !t.Reach().IsClosed() // any importer can call its setter
	var values []ir.Value
	for _, u := range references {
		if value, ok := stored(u.value, u.at); complete && (!ok || value != nil && !source.IsZero(value)) && t.counts(u.at, isOpen) {
			_, isConstant := value.(*ir.Const)
			values, complete = append(values, value), ok && (isConstant || !isOpen)
		}
	}
	t.bitsFrom(values, complete)
}

// counts reports whether an instruction can run, in this program or in one that imports it.
func (g *Graph) counts(instr ir.Instruction, isOpen bool) bool {
	return g.mayRun(instr) && (isOpen || g.tierOf(instr.Parent()) == source.User || g.canRun(instr))
}

func (t trace) setsField(f Field) {
	home := t.prog.Source.Package(f.Pkg)
	if !t.isInReach(home, f.Name) || f.isEmbedded {
		t.add(lost)
		return
	}
	accesses, complete := t.accesses(f, false)
	isOpen := sync.OnceValue(func() bool { return t.isOpen(home) })
	var values []ir.Value
	note := func(value ir.Value, ok bool, at ir.Instruction) {
		if complete && (!ok || value != nil && !source.IsZero(value)) && (t.counts(at, false) || t.counts(at, isOpen())) {
			values, complete = append(values, value), ok && !isNoSetting(value)
		}
	}
	for _, instr := range accesses {
		switch instr := instr.(type) {
		case *ir.FieldAddr:
			for _, use := range *instr.Referrers() {
				value, ok := stored(instr, use)
				note(value, ok, use)
			}
		case *ir.CompositeValue:
			note(instr.Values[f.index], true, instr)
		}
	}
	if !complete || len(t.twins(f, home)) > 0 || t.isCopiedAsBytes(f, home) {
		t.add(lost)
		return
	}
	t.punned(f, home)
	t.reflectedOn(f, home)
	t.bitsFrom(values, !t.facts.Has(lost))
}

// isCopiedAsBytes reports whether the user gives the struct of a field to generic code that uses package
// unsafe, as a reader of saved games may.
func (g *Graph) isCopiedAsBytes(f Field, home *source.Package) bool {
	leads := typeSearch{f.owner, map[types.Type]bool{}}
	return slices.ContainsFunc(g.openUsers(g.dependentsOf(home)), func(idx *index) bool {
		return slices.ContainsFunc(idx.typeArguments, func(arg typeArgument) bool {
			pkg := g.prog.Source.Package(arg.of.Pkg().Path())
			return pkg.Tier() != source.Standard && pkg.Imports["unsafe"] != nil && leads.from(arg.typ)
		})
	})
}

// Stores returns the values that are stored in a package variable. They are not complete if its address is
// used for anything but loads and stores.
func (g *Graph) Stores(v *ir.Global) (stores []*ir.Store, complete bool) {
	references, complete := g.globalReferences(v)
	for _, u := range references {
		if store, ok := u.at.(*ir.Store); ok && store.Addr == u.value {
			stores = append(stores, store)
		} else if _, isLoad := u.at.(*ir.Load); !isLoad {
			complete = false
		}
	}
	return stores, complete
}

// OnlyValue returns what a package variable is initialized with, if nothing can assign it again, or else nil.
func (g *Graph) OnlyValue(v *ir.Global) ir.Value {
	home := g.prog.Source.Package(v.Pkg.Pkg.Path())
	if !g.isInReach(home, v.Name()) || home.Imports["unsafe"] != nil && home.Spells("linkname") {
		return nil
	}
	if stores, complete := g.Stores(v); complete && len(stores) == 1 && stores[0].Parent() == home.EagerFuncs()[0] {
		return stores[0].Val
	}
	return nil
}

// MaxFields returns a bound on the fields of the structs in the program, if there is one.
func (g *Graph) MaxFields() (n int64, ok bool) {
	if g.prog.PackageView {
		return 0, false
	}
	return g.Reach().MaxFields()
}
