package objfile

import "iter"

// A Symbol describes a definition, or a reference by name.
type Symbol struct {
	Name string
	Attributes
}

// Attributes say what sort of thing a symbol is.
type Attributes struct {
	ABI         uint16
	kind, flags uint8
	moreFlags   uint8
}

// StaticABI is the ABI of a symbol that is visible only in its own file.
const StaticABI = 1<<16 - 1

// IsFunc reports whether the symbol is code.
func (s Attributes) IsFunc() bool { return s.kind == 1 || s.kind == 2 }

func (s Attributes) isDebug() bool { return 12 <= s.kind && s.kind <= 21 }

// MayRepeat reports whether several packages may define the symbol, of which the linker keeps one.
func (s Attributes) MayRepeat() bool { return s.flags&1 != 0 }

// CallsByReflection reports whether the function looks methods up by a name that is not constant.
func (s Attributes) CallsByReflection() bool { return s.flags&32 != 0 }

// IsType reports whether the symbol is the run-time description of a type.
func (s Attributes) IsType() bool { return s.flags&64 != 0 }

// IsItab reports whether the symbol is the method table of a type for an interface.
func (s Attributes) IsItab() bool { return s.moreFlags&2 != 0 }

// Symbol returns symbol i.
func (f *File) Symbol(i int) Symbol {
	return Symbol{f.names[f.symbols[i].name:f.symbols[i+1].name], f.symbols[i].Attributes}
}

// Data returns the contents of definition i.
func (f *File) Data(i int) []byte { return f.contents[f.symbols[i].contents:f.symbols[i+1].contents] }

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
	Weak   bool  // does not keep its symbol in the program
	Addend int64 // only its low 32 bits count
	To     Ref
}

// IsCall reports whether r is a direct call or jump.
func (r Reloc) IsCall() bool { return r.Kind == RelocCall || r.Kind == RelocCallARM64 }

// Relocs yields the relocations of definition i, by offset.
func (f *File) Relocs(i int) iter.Seq[Reloc] {
	return func(yield func(Reloc) bool) {
		const weak = 1 << 15
		for _, r := range f.relocs[f.symbols[i].relocs:f.symbols[i+1].relocs] {
			if !yield(Reloc{int(r.offset), RelocKind(r.kind &^ weak), r.kind&weak != 0, int64(r.addend), f.ref(r.to)}) {
				return
			}
		}
	}
}

// IsWasmImport reports whether function i only calls the host of a wasm program.
func (f *File) IsWasmImport(i int) bool { return f.table(i, auxWasmImport) != nil }

// IsWasmExport reports whether the host of a wasm program can call function i.
func (f *File) IsWasmExport(i int) bool { return f.table(i, auxWasmType) != nil }
