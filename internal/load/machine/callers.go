package machine

import (
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// A callerIndex holds the references among reachable functions, backwards.
type callerIndex struct {
	direct   map[symbol][]symbol
	inlining map[SourceLine][]symbol
}

func (r *Reach) index() *callerIndex {
	if r.callers != nil {
		return r.callers
	}
	p := r.prog
	r.callers = &callerIndex{map[symbol][]symbol{}, map[SourceLine][]symbol{}}
	for _, s := range r.funcs {
		if s.obj.pkg.Path == "runtime" {
			continue
		}
		for _, inlined := range s.obj.Inlined(s.index) {
			if callee, _ := p.resolve(s.obj, inlined.Callee); callee.obj != nil {
				at := p.funcOf(callee).inlinedAs()
				r.callers.inlining[at] = append(r.callers.inlining[at], s)
			}
		}
		p.eachReference(s, func(to symbol) {
			if to.obj.pkg.Path != "runtime" {
				to = p.canonical(to)
				r.callers.direct[to] = append(r.callers.direct[to], s)
			}
		}, func(Query) {})
	}
	return r.callers
}

// inlinedAs returns the key of f's inlined copies. A func literal without code has a line, but no file.
func (f *Func) inlinedAs() SourceLine {
	if f.IsLiteral() {
		return SourceLine{Line: f.Line}
	}
	return f.SourceLine
}

// canonical returns one symbol for all that the linker takes for the same.
func (p *Program) canonical(s symbol) symbol {
	if info := s.info(); info.MayRepeat() && len(p.byName[info.Name]) > 0 {
		return p.byName[info.Name][0]
	}
	return s
}

// eachReference visits the functions that s calls or takes the value of, and the methods that it calls dynamically.
func (p *Program) eachReference(s symbol, visit func(to symbol), invoke func(Query)) {
	for reloc := range s.obj.Relocs(s.index) {
		if reloc.Kind == objfile.RelocUsesType || reloc.Kind == objfile.RelocToInterface {
			continue
		}
		switch to, _ := p.resolve(s.obj, reloc.To); {
		case to.obj == nil:
		case reloc.Kind == objfile.RelocCallsMethod:
			invoke(p.interfaceQuery(to, int(reloc.Addend)))
		case reloc.Kind == objfile.RelocCallsByName:
			invoke(Query{Method: Method{Name: string(to.data())}})
		default:
			if to = p.codeOf(to); to.obj != nil {
				visit(to)
			}
		}
	}
}

// Inlines reports whether reachable code holds an inlined copy of f.
func (r *Reach) Inlines(f *Func) bool { return len(r.index().inlining[f.inlinedAs()]) > 0 }

// Inliners returns the reachable functions that hold an inlined copy of what starts on a line.
func (r *Reach) Inliners(at SourceLine, isLiteral bool) []*Func {
	if isLiteral {
		at = SourceLine{Line: at.Line}
	}
	return r.funcsOf(r.index().inlining[at])
}

// Callers returns the reachable functions that call f or take its value.
func (r *Reach) Callers(f *Func) []*Func { return r.funcsOf(r.index().direct[r.prog.canonical(f.sym)]) }

// A Conversion is code that puts a value in an interface.
type Conversion struct {
	Implementation
	In  *Func // nil if a package variable starts out that way
	Pkg *buildgraph.Package
}

// Conversions returns where reachable code makes interface values whose method is f.
func (r *Reach) Conversions(f *Func) (all []Conversion) {
	for _, t := range r.typesWith[f.BaseName()] {
		if !slices.ContainsFunc(t.methods, func(m methodEntry) bool { return m.viaInterface.obj != nil && m.viaInterface.info().Name == f.Name }) {
			continue
		}
		name := t.info().Name
		for _, in := range r.converters[name] {
			c := Conversion{Implementation{TypeName: strings.TrimPrefix(name, "type:"), Pkg: f.Pkg, Entry: f}, nil, in.obj.pkg}
			if in.info().IsFunc() {
				c.In = r.prog.funcOf(in)
			}
			all = append(all, c)
		}
	}
	return all
}

func (r *Reach) funcsOf(symbols []symbol) []*Func {
	funcs := make([]*Func, len(symbols))
	for i, s := range symbols {
		funcs[i] = r.prog.funcOf(s)
	}
	return funcs
}

// MethodsCalledUnder returns the names of the methods that f calls dynamically, itself, through the functions
// that it refers to, or through the implementations in its own package.
func (r *Reach) MethodsCalledUnder(f *Func) map[string]bool {
	names, seen, queue := map[string]bool{}, map[symbol]bool{f.sym: true}, []symbol{f.sym}
	add := func(to symbol) {
		if !seen[to] && to.obj.pkg.Path != "runtime" {
			seen[to], queue = true, append(queue, to)
		}
	}
	for i := 0; i < len(queue); i++ {
		r.prog.eachReference(queue[i], add, func(q Query) {
			names[q.Method.Name] = true
			for _, impl := range r.Implementations(q, false) {
				if impl.Pkg == f.Pkg && r.prog.funcOf(queue[i]).Pkg == f.Pkg {
					add(impl.Entry.sym)
				}
			}
		})
	}
	return names
}

// IsValue reports whether reachable code takes the value of a declared function.
func (r *Reach) IsValue(f *Func) bool {
	return slices.ContainsFunc(r.prog.byName[f.Name+"·f"], func(s symbol) bool { return r.marks[s.id()]&reached != 0 })
}

// GenericPackages returns the packages whose generic code is instantiated and reachable.
func (r *Reach) GenericPackages() map[*buildgraph.Package]bool {
	if r.generic == nil {
		r.generic = map[*buildgraph.Package]bool{}
		for _, s := range r.funcs {
			if strings.Contains(s.info().Name, "[") {
				r.generic[r.prog.funcOf(s).Pkg] = true
			}
		}
	}
	return r.generic
}

// IsCalledByLinkName reports whether f, of which the source shows no caller, can run all the same. That takes
// //go:linkname, assembly, or an export to C or to the host.
func (r *Reach) IsCalledByLinkName(f *Func) bool {
	return f.sym.obj.IsWasmExport(f.sym.index) || r.Holds(f) && !r.libraries[f.Pkg] && !f.IsMethod() && !f.sym.info().MayRepeat()
}

// IsMethod reports whether f is a method.
func (f *Func) IsMethod() bool { return !f.IsLiteral() && strings.Contains(f.LocalName(), ".") }

// MayVanish reports whether f is small enough for an inlined copy to leave no instruction of its own.
func (f *Func) MayVanish() bool {
	const limit = 2048 // bytes; the inliner's budget allows a tenth of that
	return len(f.sym.data()) <= limit
}

// CallsTypeArguments reports whether generic code calls any method on a type parameter.
func (r *Reach) CallsTypeArguments() bool { return len(r.inDictionaries) > 0 }

// Invokes reports whether any code of a package, reachable or not, calls a method like m through an interface.
func (p *Program) Invokes(pkg *buildgraph.Package, m Method) bool {
	if p.invoked[pkg] == nil {
		byName, seen := map[string][]Method{}, map[interfaceMethod]bool{}
		p.eachSymbol(pkg, func(s symbol, _ objfile.Symbol) {
			for reloc := range s.obj.Relocs(s.index) {
				if reloc.Kind != objfile.RelocCallsMethod && reloc.Kind != objfile.RelocCallsByName {
					continue
				}
				to, _ := p.resolve(s.obj, reloc.To)
				if key := (interfaceMethod{to, reloc.Addend}); to.obj != nil && !seen[key] {
					called := Method{Name: string(to.data())}
					if seen[key] = true; reloc.Kind == objfile.RelocCallsMethod {
						called = p.interfaceQuery(to, int(reloc.Addend)).Method
					}
					byName[called.Name] = append(byName[called.Name], called)
				}
			}
		})
		p.invoked[pkg] = byName
	}
	return slices.ContainsFunc(p.invoked[pkg][m.Name], m.matches)
}
