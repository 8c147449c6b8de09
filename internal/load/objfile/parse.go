package objfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
)

// Kinds of auxiliary symbol.
const (
	auxFuncInfo   = 1
	auxFiles      = 8
	auxLines      = 9
	auxInlining   = 10
	auxWasmImport = 12
	auxWasmType   = 13
)

// The layout of an auxFuncInfo, in bytes.
const (
	funcInfoStartLine = 12
	funcInfoFiles     = 16
	inlinedSize       = 24
)

// A copier copies a reader's symbols to a File. Most only describe a function to debuggers or the runtime, and
// are left out.
type copier struct {
	from    *reader
	to      File
	names   []byte
	kept    []int    // the reader's numbers, by the File's
	numbers []uint32 // by the reader's: one more than the File's, or 0
}

// copiers spares growing the lists anew for each file.
var copiers = sync.Pool{New: func() any { return new(copier) }}

// Parse reads an object file that starts with its magic number.
func Parse(data []byte) (*File, error) {
	r, err := newReader(data)
	if err != nil {
		return nil, err
	}
	c := copiers.Get().(*copier)
	defer copiers.Put(c)
	c.from, c.names, c.kept = r, c.names[:0], c.kept[:0]
	c.numbers = append(c.numbers[:0], make([]uint32, r.symbolsBefore(blockRefFlags))...)
	c.to = File{symbols: c.to.symbols[:0], contents: c.to.contents[:0], relocs: c.to.relocs[:0], inlined: c.to.inlined[:0], tables: c.to.tables[:0]}
	c.keepDefinitions()
	for i := 0; i < len(c.kept); i++ { // it grows by the names that are referred to
		if !c.copySymbol(c.kept[i]) {
			return nil, fmt.Errorf("%w: bad list of inlined calls", errDamaged)
		}
	}
	c.to.symbols = append(c.to.symbols, c.nextEntry())
	return &File{
		isAssembly: r.uint32(flagsOffset)&4 != 0, numDefs: c.to.numDefs, numIndexed: c.to.numIndexed,
		files: r.strings(blockFiles), packages: r.strings(blockPackages), names: string(c.names),
		symbols: slices.Clone(c.to.symbols), contents: slices.Clone(c.to.contents), relocs: slices.Clone(c.to.relocs),
		inlined: slices.Clone(c.to.inlined), tables: slices.Clone(c.to.tables),
	}, nil
}

// keepDefinitions numbers those that anything may refer to. Importers go by the numbers in the first block, so
// only its end is dropped.
func (c *copier) keepDefinitions() {
	r := c.from
	isUnused := make([]bool, r.numDefs())
	for i := range isUnused {
		if _, a := r.symbol(i); a.isDebug() {
			isUnused[i] = true
		}
		for _, aux := range r.auxiliaries(i) {
			name, a := r.symbol(aux)
			isHashed := r.symbolsBefore(blockShortHashedDefs) <= aux && aux < r.symbolsBefore(blockNamedDefs)
			isUnused[aux] = isUnused[aux] || (len(name) == 0 || isHashed) && !a.IsType() && !a.IsFunc()
		}
	}
	for i := range isUnused {
		if _, a := r.symbol(i); !a.isDebug() {
			for reloc := range r.relocs(i) {
				if reloc.to.kind == Defined {
					isUnused[reloc.to.index] = false
				}
			}
		}
	}
	indexed := r.symbolsBefore(blockShortHashedDefs)
	for indexed > 0 && isUnused[indexed-1] {
		indexed--
	}
	for i := range isUnused {
		if i < indexed || !isUnused[i] {
			c.keep(i)
		}
	}
	c.to.numIndexed, c.to.numDefs = indexed, len(c.kept)
}

func (c *copier) keep(i int) {
	c.kept = append(c.kept, i)
	c.numbers[i] = uint32(len(c.kept))
}

// renumber turns a reference of the reader's into one of the File's. It fails for a definition that is left out.
func (c *copier) renumber(to ref) (_ ref, ok bool) {
	if to.kind == Named && c.numbers[to.index] == 0 {
		c.keep(int(to.index))
	}
	if to.kind != Named && to.kind != Defined {
		return to, true
	}
	number := c.numbers[to.index]
	return ref{index: number - 1, kind: to.kind}, number > 0
}

func (c *copier) nextEntry() entry {
	f := &c.to
	return entry{name: uint32(len(c.names)), contents: uint32(len(f.contents)), relocs: uint32(len(f.relocs)), inlined: uint32(len(f.inlined)), tables: uint32(len(f.tables)), file: -1}
}

// copySymbol gives a symbol for debuggers no name and no contents.
func (c *copier) copySymbol(i int) (ok bool) {
	r, f, e := c.from, &c.to, c.nextEntry()
	name, a := r.symbol(i)
	if e.Attributes, ok = a, true; i >= r.numDefs() || !a.isDebug() {
		c.names = append(c.names, name...)
	}
	if i < r.numDefs() && !a.isDebug() {
		f.contents = append(f.contents, r.contents(i)...)
		for reloc := range r.relocs(i) {
			reloc.to, _ = c.renumber(reloc.to)
			f.relocs = append(f.relocs, reloc)
		}
		ok = c.copyAuxiliaries(i, &e)
	}
	f.symbols = append(f.symbols, e)
	return ok
}

func (c *copier) copyAuxiliaries(i int, e *entry) (ok bool) {
	var info, files []byte
	for kind, aux := range c.from.auxiliaries(i) {
		switch data := c.from.contents(aux); kind {
		case auxFuncInfo:
			info = data
		case auxFiles:
			files = data
			fallthrough
		case auxLines, auxInlining, auxWasmImport, auxWasmType:
			c.to.tables = append(binary.AppendUvarint(append(c.to.tables, kind), uint64(len(data))), data...)
		}
	}
	if len(info) < funcInfoFiles {
		return info == nil
	}
	delta, _ := binary.Varint(files) // 0 for a func literal that is only ever inlined
	e.file, e.line = int32(delta-1), int32(binary.LittleEndian.Uint32(info[funcInfoStartLine:]))
	_, rest, _ := counted(info[funcInfoFiles:], 4)
	records, _, ok := counted(rest, inlinedSize)
	for n := int32(0); ok && len(records) > 0; n, records = n+1, records[inlinedSize:] {
		field := func(n int) int32 { return int32(binary.LittleEndian.Uint32(records[4*n:])) }
		callee, isValid := c.from.ref(records[12:])
		if ok = isValid && -1 <= field(0) && field(0) < n; ok {
			callee, ok = c.renumber(callee)
			c.to.inlined = append(c.to.inlined, inlinedCall{callee, field(0), field(1), field(2)})
		}
	}
	return ok
}

// counted returns the records at the start of b, which follow their number, and the rest of b.
func counted(b []byte, size uint64) (records, rest []byte, ok bool) {
	if len(b) < 4 {
		return nil, nil, false
	}
	length := uint64(binary.LittleEndian.Uint32(b)) * size
	if length > uint64(len(b)-4) {
		return nil, nil, false
	}
	return b[4:][:length], b[4+length:], true
}
