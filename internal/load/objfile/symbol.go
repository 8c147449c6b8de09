package objfile

import (
	"encoding/binary"
	"iter"
)

// A Symbol describes a definition, or a reference by name.
type Symbol struct {
	Name        string
	ABI         uint16
	kind, flags uint8
	moreFlags   uint8
}

// StaticABI is the ABI of a symbol that is visible only in its own file.
const StaticABI = 1<<16 - 1

// IsFunc reports whether the symbol is code.
func (s Symbol) IsFunc() bool { return s.kind == 1 || s.kind == 2 }

// IsDebug reports whether the symbol is only for debuggers.
func (s Symbol) IsDebug() bool { return 12 <= s.kind && s.kind <= 21 }

// MayRepeat reports whether several packages may define the symbol, of which the linker keeps one.
func (s Symbol) MayRepeat() bool { return s.flags&1 != 0 }

// CallsByReflection reports whether the function looks methods up by a name that is not constant.
func (s Symbol) CallsByReflection() bool { return s.flags&32 != 0 }

// IsType reports whether the symbol is the run-time description of a type.
func (s Symbol) IsType() bool { return s.flags&64 != 0 }

// IsItab reports whether the symbol is the method table of a type for an interface.
func (s Symbol) IsItab() bool { return s.moreFlags&2 != 0 }

// Symbol returns symbol i.
func (f *File) Symbol(i int) Symbol {
	at := f.offsets[blockDefs] + i*symbolSize
	b := f.data[at+stringSize:]
	return Symbol{f.string(at), binary.LittleEndian.Uint16(b), b[2], b[3], b[4]}
}

// Data returns the contents of definition i.
func (f *File) Data(i int) []byte {
	from, to := f.span(blockDataIndex, i)
	return f.data[f.offsets[blockData]:][from:to]
}

// A RefKind says how a Ref names its symbol.
type RefKind uint8

// The kinds of reference.
const (
	NoRef    RefKind = iota
	Defined          // definition Index of this file
	Named            // whatever has the name and ABI of symbol Index of this file
	Builtin          // entry Index of the compiler's list of runtime symbols
	Imported         // definition Index of the compiler's object file for Package
)

// A Ref names a symbol.
type Ref struct {
	Kind    RefKind
	Index   int
	Package string
}

// Package numbers with a special meaning.
const (
	packageNamed = 1<<31 - 1 - iota
	packageShortHashed
	packageHashed
	packageBuiltin
	packageSelf
)

// ref decodes the reference at the start of b, and reports whether it is in range.
func (f *File) ref(b []byte) (Ref, bool) {
	pkg, index := binary.LittleEndian.Uint32(b), int(binary.LittleEndian.Uint32(b[4:]))
	if index < 0 {
		return Ref{}, false
	}
	block := blockDefs
	switch pkg {
	case 0:
		return Ref{}, true
	case packageBuiltin:
		return Ref{Kind: Builtin, Index: index}, true
	case packageNamed:
		block = blockNamedDefs
	case packageShortHashed:
		block = blockShortHashedDefs
	case packageHashed:
		block = blockHashedDefs
	case packageSelf:
	default:
		if pkg >= uint32(f.size(blockPackages)/stringSize) {
			return Ref{}, false
		}
		return Ref{Imported, index, f.string(f.offsets[blockPackages] + int(pkg)*stringSize)}, true
	}
	index += f.symbolsBefore(block)
	if index >= f.NumDefs() {
		return Ref{Kind: Named, Index: index}, index < f.symbolsBefore(blockRefFlags)
	}
	return Ref{Kind: Defined, Index: index}, index >= 0
}

// A RelocKind says what a relocation does with its symbol.
type RelocKind uint16

// The kinds that have a meaning of their own. Any other takes the symbol's address.
const (
	RelocAddress       RelocKind = 1
	RelocOffset        RelocKind = 5
	RelocCall          RelocKind = 7
	RelocCallARM64     RelocKind = 9
	RelocIndirectCall  RelocKind = 10
	RelocUsesField     RelocKind = 21
	RelocUsesType      RelocKind = 22
	RelocToInterface   RelocKind = 23 // the type, or the itab's type, is converted to an interface
	RelocCallsMethod   RelocKind = 24 // the method at Addend in the interface type is called
	RelocCallsByName   RelocKind = 25 // a method with the symbol's contents as its name is called
	RelocMethodOfAType RelocKind = 26 // three in a row: signature, entry for interfaces, direct entry
)

// A Reloc is a reference from the contents of one symbol to another.
type Reloc struct {
	Offset int
	Kind   RelocKind
	Weak   bool // does not keep its symbol in the program
	Addend int64
	To     Ref
}

// IsCall reports whether r is a direct call or jump.
func (r Reloc) IsCall() bool { return r.Kind == RelocCall || r.Kind == RelocCallARM64 }

// Relocs yields the relocations of definition i, by offset.
func (f *File) Relocs(i int) iter.Seq[Reloc] {
	return func(yield func(Reloc) bool) {
		const weak = 1 << 15
		from, to := f.span(blockRelocIndex, i)
		for n := from; n < to; n++ {
			b := f.data[f.offsets[blockRelocs]+n*relocSize:]
			kind := binary.LittleEndian.Uint16(b[5:])
			ref, _ := f.ref(b[15:])
			offset, addend := int32(binary.LittleEndian.Uint32(b)), int64(binary.LittleEndian.Uint64(b[7:]))
			if !yield(Reloc{int(offset), RelocKind(kind &^ weak), kind&weak != 0, addend, ref}) {
				return
			}
		}
	}
}

// Kinds of auxiliary symbol.
const (
	auxFuncInfo   = 1
	auxFiles      = 8
	auxLines      = 9
	auxInlining   = 10
	auxWasmImport = 12
	auxWasmType   = 13
)

// aux returns the contents of the auxiliary symbol of a kind that belongs to definition i.
func (f *File) aux(i int, kind byte) []byte {
	from, to := f.span(blockAuxIndex, i)
	for n := from; n < to; n++ {
		if b := f.data[f.offsets[blockAux]+n*auxSize:]; b[0] == kind {
			if ref, _ := f.ref(b[1:]); ref.Kind == Defined {
				return f.Data(ref.Index)
			}
		}
	}
	return nil
}

// IsWasmImport reports whether function i only calls the host of a wasm program.
func (f *File) IsWasmImport(i int) bool { return f.aux(i, auxWasmImport) != nil }

// IsWasmExport reports whether the host of a wasm program can call function i.
func (f *File) IsWasmExport(i int) bool { return f.aux(i, auxWasmType) != nil }
