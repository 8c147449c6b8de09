package machine

import (
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// A Reach is the part of a program that can run. It follows references as the linker does when it drops
// dead code: a method is kept once its type is in an interface, and a method like it is called.
type Reach struct {
	prog      *Program
	marks     []mark // by symbol number
	queue     []symbol
	libraries map[*buildgraph.Package]bool
	inlined   map[SourceLine]bool

	hasMain, uncalledRoot bool

	// What code outside the standard library does with reflection.
	Reflects   bool // anything
	SetsFields bool // it may store in exported fields
	MakesFuncs bool // it may get func values that no source spells out

	typesWith      map[string][]*dynamicType // by method name
	converted      map[string]bool           // names of types, without type arguments or a star
	called         map[string][]Method       // by name
	calledByName   bool                      // through reflection, so any exported method
	seenInterfaces map[interfaceMethod]bool
}

type mark uint8

const (
	reached   mark = 1 << iota
	dynamic        // may be the type of an interface value
	converted      // is so without reflection
)

type dynamicType struct {
	symbol
	methods []methodEntry
}

type interfaceMethod struct {
	iface  symbol
	offset int64
}

// Reach finds what can run, from each main function and the initializers. A package of the user's counts
// whole if no main imports it, or if it holds one of the marked functions and no main reaches that.
func (p *Program) Reach(marked []*Func) *Reach {
	r := &Reach{
		prog: p, marks: make([]mark, p.numSymbols), libraries: map[*buildgraph.Package]bool{},
		typesWith: map[string][]*dynamicType{}, converted: map[string]bool{}, called: map[string][]Method{},
		seenInterfaces: map[interfaceMethod]bool{},
	}
	inProgram := map[*buildgraph.Package]bool{}
	for i := range p.Build.Packages {
		pkg := p.Build.Packages[len(p.Build.Packages)-1-i]
		isMain := pkg.Name == "main" && len(pkg.Importers) == 0
		r.hasMain = r.hasMain || isMain
		inProgram[pkg] = isMain
		for _, importer := range pkg.Importers {
			inProgram[pkg] = inProgram[pkg] || inProgram[importer]
		}
		p.eachSymbol(pkg, func(s symbol, info objfile.Symbol) {
			if strings.HasSuffix(info.Name, "..inittask") || info.Name == "main.main" || info.IsFunc() && s.obj.IsWasmExport(s.index) ||
				strings.HasPrefix(info.Name, "_cgoexp_") {
				r.add(s)
			}
		})
		if pkg.User && !inProgram[pkg] {
			r.addLibrary(pkg)
		}
	}
	r.flood()
	for _, fn := range marked {
		if !r.Holds(fn) && fn.Pkg.User && !r.isInlined(fn) {
			r.addLibrary(fn.Pkg)
		}
		r.uncalledRoot = r.uncalledRoot || r.libraries[fn.Pkg]
	}
	for _, fn := range marked {
		r.add(fn.sym)
	}
	r.flood()
	return r
}

// isInlined reports whether reachable code holds a copy of fn.
func (r *Reach) isInlined(fn *Func) bool {
	if r.inlined == nil {
		r.inlined = map[SourceLine]bool{}
		var visit func(*Body)
		visit = func(fr *Body) {
			for _, inner := range fr.Inlined {
				r.inlined[inner.Of.SourceLine] = true
				visit(inner)
			}
		}
		for _, pkg := range r.prog.Build.Packages {
			if !pkg.User {
				continue
			}
			r.prog.eachSymbol(pkg, func(s symbol, info objfile.Symbol) {
				if info.IsFunc() && r.marks[s.id()]&reached != 0 {
					visit(r.prog.funcOf(s).Body())
				}
			})
		}
	}
	return r.inlined[fn.SourceLine]
}

func (r *Reach) addLibrary(pkg *buildgraph.Package) {
	if !r.libraries[pkg] {
		r.libraries[pkg] = true
		r.prog.eachSymbol(pkg, func(s symbol, _ objfile.Symbol) { r.add(s) })
	}
}

// IsLibrary reports whether every function of a package counts as reachable.
func (r *Reach) IsLibrary(pkg *buildgraph.Package) bool { return r.libraries[pkg] }

// IsClosed reports whether the view is of whole programs, to which no importer can add anything.
func (r *Reach) IsClosed() bool { return r.hasMain && !r.uncalledRoot }

// CallsByName reports whether reflection may call any exported method.
func (r *Reach) CallsByName() bool { return r.calledByName }

// Holds reports whether fn's own code can run.
func (r *Reach) Holds(fn *Func) bool { return r.marks[fn.sym.id()]&reached != 0 }

// IsDynamic reports whether a value of a named type, or a pointer to one, may be in an interface.
func (r *Reach) IsDynamic(prefix, name string) bool { return r.converted[prefix+"."+name] }

func (r *Reach) add(s symbol) {
	if s.obj != nil && r.marks[s.id()]&reached == 0 {
		r.marks[s.id()] |= reached
		r.queue = append(r.queue, s)
	}
}

func (r *Reach) flood() {
	for len(r.queue) > 0 {
		s := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		info := s.info()
		if info.IsType() { // its methods wait until it is dynamic, and it leads to no other code of interest
			continue
		}
		if info.IsFunc() && info.MayRepeat() {
			for _, other := range r.prog.funcOf(s).Copies() {
				r.add(other.sym)
			}
		}
		if info.CallsByReflection() && !r.calledByName {
			r.calledByName = true
			for name := range r.typesWith {
				r.keepMethods(name)
			}
		}
		for reloc := range s.obj.Relocs(s.index) {
			r.follow(s, reloc)
		}
	}
}

func (r *Reach) follow(from symbol, reloc objfile.Reloc) {
	if reloc.Weak || reloc.Kind == objfile.RelocUsesType {
		return
	}
	to, name := r.prog.resolve(from.obj, reloc.To)
	if to.obj == nil {
		return
	}
	switch reloc.Kind {
	case objfile.RelocToInterface:
		r.makeDynamic(r.prog.concreteType(to), dynamic|converted)
	case objfile.RelocCallsMethod:
		if key := (interfaceMethod{to, reloc.Addend}); !r.seenInterfaces[key] {
			r.seenInterfaces[key] = true
			r.call(r.prog.interfaceQuery(to, int(reloc.Addend)).Method)
		}
	case objfile.RelocCallsByName:
		r.call(Method{Name: string(to.data())})
	default:
		if !from.obj.pkg.Standard && reloc.IsCall() {
			r.Reflects = r.Reflects || strings.HasPrefix(name, "reflect.")
			r.SetsFields = r.SetsFields || name == "reflect.Value.Set"
			r.MakesFuncs = r.MakesFuncs || name == "reflect.MakeFunc" || strings.HasPrefix(name, "plugin.") ||
				strings.HasPrefix(name, "reflect.") && strings.Contains(name, "Value.Method")
		}
		r.add(to)
	}
}

// concreteType returns the type of an itab, which is its second word, or s itself if it is a type.
func (p *Program) concreteType(s symbol) symbol {
	if s.info().IsItab() {
		for r := range s.obj.Relocs(s.index) {
			if r.Offset == p.pointerSize() {
				s, _ = p.resolve(s.obj, r.To)
				break
			}
		}
	}
	return s
}

func (r *Reach) makeDynamic(typ symbol, how mark) {
	if typ.obj == nil || !typ.info().IsType() {
		return
	}
	name := typ.info().Name
	if defs := r.prog.byName[name]; len(defs) > 1 && !MentionsMain(name) {
		typ = defs[0]
	}
	before := r.marks[typ.id()]
	r.marks[typ.id()] |= how
	if before&dynamic != 0 {
		return
	}
	r.converted[withoutTypeArgs(strings.TrimLeft(strings.TrimPrefix(name, "type:"), "*"))] = true
	t := &dynamicType{typ, r.prog.methodTable(typ)}
	for _, m := range t.methods {
		r.typesWith[m.Name] = append(r.typesWith[m.Name], t)
		r.keepMethod(m)
	}
	for reloc := range typ.obj.Relocs(typ.index) {
		if reloc.Kind != objfile.RelocMethodOfAType {
			part, _ := r.prog.resolve(typ.obj, reloc.To)
			r.makeDynamic(part, dynamic)
		}
	}
}

func (r *Reach) call(m Method) {
	for _, known := range r.called[m.Name] {
		if known == m {
			return
		}
	}
	r.called[m.Name] = append(r.called[m.Name], m)
	r.keepMethods(m.Name)
}

func (r *Reach) keepMethods(name string) {
	for _, t := range r.typesWith[name] {
		for _, m := range t.methods {
			if m.Name == name {
				r.keepMethod(m)
			}
		}
	}
}

func (r *Reach) keepMethod(m methodEntry) {
	keep := r.calledByName && m.exported
	for _, called := range r.called[m.Name] {
		keep = keep || called.matches(m.Method)
	}
	if keep {
		r.add(m.viaInterface)
		r.add(m.own)
	}
}
