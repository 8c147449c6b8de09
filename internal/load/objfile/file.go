package objfile

import "encoding/binary"

// A File is one object file. Its symbols are numbered from 0: definitions, then references by name.
type File struct {
	isAssembly          bool
	numDefs, numIndexed int
	files, packages     []string

	symbols []entry // and one more, where the lists end

	// Each list holds the parts of all symbols, in their order.
	names    string
	contents []byte
	relocs   []reloc
	inlined  []inlinedCall
	tables   []byte // each is a kind of auxiliary symbol, a length, and its contents
}

// An entry says where the parts of a symbol start.
type entry struct {
	Attributes
	name, contents, relocs, inlined, tables uint32
	file, line                              int32 // of a function
}

type ref struct {
	index uint32
	pkg   uint16
	kind  RefKind
}

type reloc struct {
	to             ref
	offset, addend int32
	kind           uint16
}

type inlinedCall struct {
	callee             ref
	parent, file, line int32
}

// FromAssembly reports whether the assembler wrote the file.
func (f *File) FromAssembly() bool { return f.isAssembly }

// NumDefs returns the number of symbols that the file defines.
func (f *File) NumDefs() int { return f.numDefs }

// NumIndexed returns the number of definitions that other packages may refer to by number.
func (f *File) NumIndexed() int { return f.numIndexed }

func (f *File) ref(r ref) Ref {
	if r.kind == Imported {
		return Ref{Imported, int(r.index), f.packages[r.pkg]}
	}
	return Ref{Kind: r.kind, Index: int(r.index)}
}

// table returns the contents of the auxiliary symbol of a kind that belongs to definition i, or nil.
func (f *File) table(i int, kind byte) []byte {
	for b := f.tables[f.symbols[i].tables:f.symbols[i+1].tables]; len(b) > 0; {
		length, n := binary.Uvarint(b[1:])
		if b[0] == kind {
			return b[1+n:][:length]
		}
		b = b[1+n:][length:]
	}
	return nil
}
