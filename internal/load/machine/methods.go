package machine

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// A Method is a method as run-time types describe it. An empty Package or Signature matches any.
type Method struct {
	Name      string
	Package   string // for an unexported name: the prefix of its package's symbols
	Signature string // as in symbol names, without the receiver
}

func (m Method) matches(other Method) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return m.Name == other.Name && agree(m.Package, other.Package) && agree(m.Signature, other.Signature)
}

// A Query is a call of a method of an interface.
type Query struct {
	Method    Method
	Interface []Method
}

// A methodEntry is a row of a type's method table.
type methodEntry struct {
	Method
	exported          bool
	viaInterface, own symbol
}

// methodTable returns the methods of a concrete type. Each row is a name and three offsets.
func (p *Program) methodTable(typ symbol) []methodEntry {
	var table []methodEntry
	var name objfile.Ref
	column := 0
	for r := range typ.obj.Relocs(typ.index) {
		if r.Kind != objfile.RelocMethodOfAType {
			name = r.To
			continue
		}
		to, toName := p.resolve(typ.obj, r.To)
		switch column {
		case 0:
			var entry methodEntry
			entry.Method, entry.exported = p.method(typ, name, toName)
			table = append(table, entry)
		case 1:
			table[len(table)-1].viaInterface = to
		case 2:
			table[len(table)-1].own = to
		}
		column = (column + 1) % 3
	}
	return table
}

// method decodes the name of a method of typ: a byte of flags, a length and the text, and then a package
// if that is not the type's own.
func (p *Program) method(typ symbol, nameRef objfile.Ref, signature string) (m Method, exported bool) {
	const exportedFlag, packageFlag = 1, 4
	m.Signature = strings.TrimPrefix(signature, "type:")
	name, _ := p.resolve(typ.obj, nameRef)
	if name.obj == nil || len(name.data()) == 0 {
		return m, false
	}
	flags, rest := name.data()[0], name.data()[1:]
	if length, n := binary.Uvarint(rest); n > 0 && length <= uint64(len(rest)-n) {
		m.Name = string(rest[n:][:length])
	}
	if typeName := strings.TrimLeft(strings.TrimPrefix(typ.info().Name, "type:"), "*"); flags&(exportedFlag|packageFlag) == 0 {
		if prefix := packagePrefix(typeName); !strings.Contains(prefix, " ") {
			m.Package = prefix
		}
	}
	return m, flags&exportedFlag != 0
}

// interfaceQuery decodes an interface type, whose methods are pairs of a name and a signature, for a call
// of the method at an offset.
func (p *Program) interfaceQuery(iface symbol, offset int) Query {
	var q Query
	var name objfile.Reloc
	for r := range iface.obj.Relocs(iface.index) {
		_, to := p.resolve(iface.obj, r.To)
		if r.Kind == objfile.RelocOffset && r.Offset == name.Offset+4 && strings.HasPrefix(to, "type:func(") {
			m, _ := p.method(iface, name.To, to)
			m.Package = ""
			if q.Interface = append(q.Interface, m); name.Offset == offset {
				q.Method = m
			}
		}
		name = r
	}
	return q
}

// An Implementation is the code that an interface call runs for one dynamic type.
type Implementation struct {
	TypeName string              // as in symbol names: "*import/path.T"
	Pkg      *buildgraph.Package // that declares the type; nil if it has no name
	Entry    *Func
}

// Implementations returns what q runs for each type that reachable code converts to any interface. With
// reflection, it adds the types that can be derived from those, such as the types of their fields.
func (r *Reach) Implementations(q Query, reflection bool) []Implementation {
	var all []Implementation
	for _, t := range r.typesWith[q.Method.Name] {
		find := func(want Method) int {
			return slices.IndexFunc(t.methods, func(e methodEntry) bool { return e.matches(want) })
		}
		if !reflection && r.marks[t.id()]&converted == 0 || slices.ContainsFunc(q.Interface, func(m Method) bool { return find(m) < 0 }) {
			continue
		}
		for _, entry := range t.methods {
			if entry.matches(q.Method) && entry.viaInterface.obj != nil {
				impl := Implementation{TypeName: strings.TrimPrefix(t.info().Name, "type:"), Entry: r.prog.funcOf(entry.viaInterface)}
				prefix, _, _ := impl.TypeOrigin()
				if impl.Pkg = r.prog.byPrefix[prefix]; prefix == "main" {
					impl.Pkg = t.obj.pkg
				}
				all = append(all, impl)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Implementation) int { return strings.Compare(a.TypeName, b.TypeName) })
	return all
}

// TypeOrigin returns the package prefix and the name of the type that impl is of, or points to.
func (impl Implementation) TypeOrigin() (prefix, name string, pointer bool) {
	name, pointer = strings.CutPrefix(withoutTypeArgs(impl.TypeName), "*")
	return packagePrefix(name), localName(name), pointer
}
