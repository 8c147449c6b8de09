package machine

import (
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// A Reach is the part of a program that can run. It follows references as the linker does when it drops
// dead code: a method is kept once its type is in an interface, and a method like it is called.
type Reach struct {
	prog      *Program
	packages  []*buildgraph.Package
	marks     []mark // by symbol number
	queue     []symbol
	funcs     []symbol // that are reached
	libraries map[*buildgraph.Package]bool
	callers   *callerIndex
	generic   map[*buildgraph.Package]bool

	hasMain, uncalledRoot bool

	reflection map[*buildgraph.Package]Reflection

	typesWith      map[string][]*dynamicType // by method name
	converted      map[string]bool           // names of types, without type arguments or a star
	converters     map[string][]symbol       // of each type, by its symbol's name
	called         map[string][]Method       // by name
	inDictionaries map[string][]symbol       // the methods that generic code calls on its type arguments, by name
	calledByName   bool                      // through reflection, so any exported method
	looksUpMethods bool                      // by a direct call of reflect's MethodByName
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

// Reach finds what can run in some packages, which include their imports, from each main function and the
// initializers. A package of the user's counts whole if no main imports it, or if it holds one of the marked
// functions and no main reaches that.
func (p *Program) Reach(packages []*buildgraph.Package, marked []*Func) *Reach {
	r := &Reach{
		prog: p, packages: packages, marks: make([]mark, p.numSymbols), libraries: map[*buildgraph.Package]bool{},
		typesWith: map[string][]*dynamicType{}, converted: map[string]bool{}, called: map[string][]Method{},
		seenInterfaces: map[interfaceMethod]bool{}, inDictionaries: map[string][]symbol{},
		converters: map[string][]symbol{}, reflection: map[*buildgraph.Package]Reflection{},
	}
	inProgram, isWasm := map[*buildgraph.Package]bool{}, p.Build.Toolchain.Arch == "wasm"
	for _, pkg := range slices.Backward(packages) {
		isMain := pkg.Name == "main" && len(pkg.Importers) == 0
		r.hasMain = r.hasMain || isMain
		inProgram[pkg] = isMain
		for _, importer := range pkg.Importers {
			inProgram[pkg] = inProgram[pkg] || inProgram[importer]
		}
		p.eachSymbol(pkg, func(s symbol, info objfile.Symbol) {
			if strings.HasSuffix(info.Name, "..inittask") ||
				info.IsFunc() && (info.Name == "main.main" || strings.HasPrefix(info.Name, "_cgoexp_") || isWasm && s.obj.IsWasmExport(s.index)) {
				r.add(s)
			}
		})
		if pkg.User && !inProgram[pkg] {
			r.addLibrary(pkg)
		}
	}
	r.flood()
	for _, fn := range marked {
		if !r.Holds(fn) && !r.Inlines(fn) {
			r.addLibrary(fn.Pkg)
		}
		r.uncalledRoot = r.uncalledRoot || r.libraries[fn.Pkg]
	}
	for _, fn := range marked {
		r.add(fn.sym)
	}
	r.flood()
	r.callers = nil // more has been reached since Inlines made it
	return r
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

// CallsByName reports whether reflection may call the exported methods with a name. The compiler marks a constant
// name as it does a call in generic code, so that counts only if something looks methods up.
func (r *Reach) CallsByName(name string) bool {
	looksUp := r.looksUpMethods || len(r.called["MethodByName"]) > 0
	return r.calledByName || looksUp && slices.Contains(r.called[name], Method{Name: name})
}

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
		if info.IsFunc() {
			r.funcs = append(r.funcs, s)
		} else if strings.Contains(info.Name, "..dict.") {
			r.noteDictionary(s)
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
		if typ := r.prog.concreteType(to); typ.obj != nil {
			r.converters[typ.info().Name] = append(r.converters[typ.info().Name], from)
			r.makeDynamic(typ, dynamic|converted)
		}
	case objfile.RelocCallsMethod:
		if key := (interfaceMethod{to, reloc.Addend}); !r.seenInterfaces[key] {
			r.seenInterfaces[key] = true
			r.call(r.prog.interfaceQuery(to, int(reloc.Addend)).Method)
		}
	case objfile.RelocCallsByName:
		r.call(Method{Name: string(to.data())})
	default:
		if strings.HasPrefix(name, "reflect.") || strings.HasPrefix(name, "plugin.") {
			r.noteReflection(from, name)
		}
		if name != "main.main" { // the runtime calls that of whichever program it is linked into
			r.add(to)
		}
	}
}

// noteDictionary records the methods in the dictionary of an instance. Their types need not be dynamic.
func (r *Reach) noteDictionary(dict symbol) {
	for reloc := range dict.obj.Relocs(dict.index) {
		to, _ := r.prog.resolve(dict.obj, reloc.To)
		if to = r.prog.codeOf(to); to.obj != nil {
			if name := r.prog.funcOf(to).BaseName(); !slices.Contains(r.inDictionaries[name], to) {
				r.inDictionaries[name] = append(r.inDictionaries[name], to)
			}
		}
	}
}

// codeOf returns the function that s is, or is the func value of. It is the zero symbol for any other.
func (p *Program) codeOf(s symbol) symbol {
	if s.obj != nil && strings.HasSuffix(s.info().Name, "·f") {
		for reloc := range s.obj.Relocs(s.index) {
			s, _ = p.resolve(s.obj, reloc.To)
			break
		}
	}
	if s.obj == nil || !s.info().IsFunc() {
		return symbol{}
	}
	return s
}

// TypeArgumentMethods returns the methods with a name that generic code may call on a type parameter.
func (r *Reach) TypeArgumentMethods(name string) []Implementation {
	var all []Implementation
	for _, s := range r.inDictionaries[name] {
		f := r.prog.funcOf(s)
		typeName, _, _ := strings.Cut(f.LocalName(), ".")
		all = append(all, Implementation{TypeName: "*" + packagePrefix(f.Name) + "." + typeName, Pkg: f.Pkg, Entry: f})
	}
	slices.SortStableFunc(all, func(a, b Implementation) int { return strings.Compare(a.Entry.Name, b.Entry.Name) })
	return all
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
	bare, _, _ := strings.Cut(withoutTypeArgs(strings.TrimLeft(strings.TrimPrefix(name, "type:"), "*")), "·") // a local type has a number
	r.converted[bare] = true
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
