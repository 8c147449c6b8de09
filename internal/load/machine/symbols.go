package machine

import (
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// indexNames lists the definitions of each name in the order of the build. It updates the index of an earlier
// program, which may be nil, if the packages that both have are in the same order.
func (p *Program) indexNames(earlier *Program) {
	kept := p.sharedWith(earlier)
	if len(kept) == 0 {
		p.byName = make(map[string][]symbol, p.numSymbols/2)
	} else {
		p.byName = earlier.byName
		for _, obj := range slices.Concat(earlier.objects...) {
			if !kept[obj] {
				obj.eachLinked(p.removeName)
			}
		}
	}
	for _, obj := range slices.Concat(p.objects...) {
		if !kept[obj] {
			obj.eachLinked(p.addName)
		}
	}
}

// sharedWith returns the objects that p took from an earlier program, or none if their order has changed.
func (p *Program) sharedWith(earlier *Program) map[*object]bool {
	if earlier == nil {
		return nil
	}
	kept, last := map[*object]bool{}, -1
	for _, obj := range slices.Concat(earlier.objects...) {
		if p.Build.Package(obj.pkg.Path) != obj.pkg { // index has moved the others to p
			continue
		} else if obj.first < last {
			return nil
		}
		kept[obj], last = true, obj.first
	}
	return kept
}

func (p *Program) addName(s symbol, name string) {
	defs := p.byName[name]
	at := len(defs)
	for at > 0 && defs[at-1].id() > s.id() {
		at--
	}
	p.byName[name] = slices.Insert(defs, at, s)
}

func (p *Program) removeName(s symbol, name string) {
	defs := slices.DeleteFunc(p.byName[name], func(def symbol) bool { return def == s })
	delete(p.byName, name) // the key may be a part of the old object's data, and keep it alive
	if len(defs) > 0 {
		p.byName[defs[0].info().Name] = defs
	}
}

// eachLinked visits the definitions that can be looked up by name.
func (obj *object) eachLinked(visit func(s symbol, name string)) {
	for i := range obj.NumDefs() {
		if info := obj.Symbol(i); info.Name != "" && info.ABI != objfile.StaticABI && !isUnlinked(info.Name) {
			visit(symbol{obj, i}, info.Name)
		}
	}
}

// isUnlinked reports whether a name is one of the many that refer to nothing, and are never looked up.
func isUnlinked(name string) bool {
	return strings.HasPrefix(name, "go:string.") || strings.HasPrefix(name, "type:.namedata.")
}
