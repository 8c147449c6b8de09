package objfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
)

const magic = "\x00go120ld"

var (
	errTruncated = errors.New("truncated file")
	errDamaged   = errors.New("damaged object file")
)

// The blocks of an object file, in the order of the header's offsets.
const (
	blockImports = iota
	blockPackages
	blockFiles
	blockDefs
	blockShortHashedDefs
	blockHashedDefs
	blockNamedDefs
	blockNamedRefs
	blockRefFlags
	blockShortHashes
	blockHashes
	blockRelocIndex
	blockAuxIndex
	blockDataIndex
	blockRelocs
	blockAux
	blockData
	blockRefNames
	blockEnd
)

// Sizes of records, in bytes.
const (
	flagsOffset = len(magic) + 8
	headerSize  = flagsOffset + 4 + 4*(blockEnd+1)
	stringSize  = 8
	symbolSize  = 21
	relocSize   = 23
	auxSize     = 9
)

// A reader reads an object file as it is stored. Its symbols are numbered from 0: definitions, then references
// by name.
type reader struct {
	data    []byte
	offsets [blockEnd + 1]int
}

// newReader checks every table, so that the methods of a reader cannot fail.
func newReader(data []byte) (*reader, error) {
	if len(data) < headerSize {
		return nil, errTruncated
	}
	if got := string(data[:len(magic)]); got != magic {
		return nil, fmt.Errorf("unknown object file format %q: upgrade zeroalloc-lint", got)
	}
	r := &reader{data: data}
	previous := headerSize
	for i := range r.offsets {
		r.offsets[i] = r.uint32(flagsOffset + 4 + 4*i)
		if r.offsets[i] > len(data) {
			return nil, errTruncated
		}
		if r.offsets[i] < previous {
			return nil, errDamaged
		}
		previous = r.offsets[i]
	}
	if !r.validNames() || !r.validIndexes() || !r.validRefs() {
		return nil, errDamaged
	}
	return r, nil
}

func (r *reader) numDefs() int { return r.symbolsBefore(blockNamedRefs) }

func (r *reader) symbolsBefore(block int) int {
	return (r.offsets[block] - r.offsets[blockDefs]) / symbolSize
}

func (r *reader) size(block int) int { return r.offsets[block+1] - r.offsets[block] }

func (r *reader) uint32(at int) int { return int(binary.LittleEndian.Uint32(r.data[at:])) }

// text returns what the length and offset at a position refer to.
func (r *reader) text(at int) []byte { return r.data[r.uint32(at+4):][:r.uint32(at)] }

func (r *reader) strings(block int) (all []string) {
	for at := r.offsets[block]; at < r.offsets[block+1]; at += stringSize {
		all = append(all, string(r.text(at)))
	}
	return all
}

func (r *reader) symbol(i int) (name []byte, a Attributes) {
	at := r.offsets[blockDefs] + i*symbolSize
	b := r.data[at+stringSize:]
	return r.text(at), Attributes{binary.LittleEndian.Uint16(b), b[2], b[3], b[4]}
}

func (r *reader) contents(i int) []byte {
	from, to := r.span(blockDataIndex, i)
	return r.data[r.offsets[blockData]:][from:to]
}

// relocs yields the relocations of definition i.
func (r *reader) relocs(i int) iter.Seq[reloc] {
	return func(yield func(reloc) bool) {
		for n, end := r.span(blockRelocIndex, i); n < end; n++ {
			b := r.data[r.offsets[blockRelocs]+n*relocSize:]
			to, _ := r.ref(b[15:])
			if !yield(reloc{to, int32(binary.LittleEndian.Uint32(b)), int32(binary.LittleEndian.Uint32(b[7:])), binary.LittleEndian.Uint16(b[5:])}) {
				return
			}
		}
	}
}

// auxiliaries yields the kind and the number of each definition that describes definition i.
func (r *reader) auxiliaries(i int) iter.Seq2[byte, int] {
	return func(yield func(byte, int) bool) {
		for n, end := r.span(blockAuxIndex, i); n < end; n++ {
			b := r.data[r.offsets[blockAux]+n*auxSize:]
			if to, _ := r.ref(b[1:]); to.kind == Defined && !yield(b[0], int(to.index)) {
				return
			}
		}
	}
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
func (r *reader) ref(b []byte) (ref, bool) {
	pkg, index := binary.LittleEndian.Uint32(b), binary.LittleEndian.Uint32(b[4:])
	if index > math.MaxInt32 {
		return ref{}, false
	}
	block := blockDefs
	switch pkg {
	case 0:
		return ref{}, true
	case packageBuiltin:
		return ref{index: index, kind: Builtin}, true
	case packageNamed:
		block = blockNamedDefs
	case packageShortHashed:
		block = blockShortHashedDefs
	case packageHashed:
		block = blockHashedDefs
	case packageSelf:
	default:
		return ref{index, uint16(pkg), Imported}, pkg < uint32(r.size(blockPackages)/stringSize) && pkg <= math.MaxUint16
	}
	if index += uint32(r.symbolsBefore(block)); index >= uint32(r.numDefs()) {
		return ref{index: index, kind: Named}, index < uint32(r.symbolsBefore(blockRefFlags))
	}
	return ref{index: index, kind: Defined}, true
}

// span returns the range of entries that an index block gives to a definition.
func (r *reader) span(indexBlock, symbol int) (from, to int) {
	at := r.offsets[indexBlock] + 4*symbol
	return r.uint32(at), r.uint32(at + 4)
}

func (r *reader) validNames() bool {
	for block := blockPackages; block <= blockNamedRefs; block++ {
		stride := symbolSize
		if block < blockDefs {
			stride = stringSize
		}
		if r.size(block)%stride != 0 {
			return false
		}
		for at := r.offsets[block]; at < r.offsets[block+1]; at += stride {
			length, start := r.uint32(at), r.uint32(at+4)
			if length < 0 || start < 0 || length > r.offsets[blockImports]-start {
				return false
			}
		}
	}
	return true
}

func (r *reader) validIndexes() bool {
	for block, limit := range map[int]int{
		blockRelocIndex: r.size(blockRelocs) / relocSize,
		blockAuxIndex:   r.size(blockAux) / auxSize,
		blockDataIndex:  r.size(blockData),
	} {
		if r.size(block) < 4*(r.numDefs()+1) {
			return false
		}
		for i := range r.numDefs() {
			if from, to := r.span(block, i); from < 0 || from > to || to > limit {
				return false
			}
		}
	}
	return true
}

func (r *reader) validRefs() bool {
	for block, stride := range map[int]int{blockRelocs: relocSize, blockAux: auxSize} {
		for end := r.offsets[block] + stride; end <= r.offsets[block+1]; end += stride {
			if _, ok := r.ref(r.data[end-8:]); !ok {
				return false
			}
		}
	}
	return true
}
