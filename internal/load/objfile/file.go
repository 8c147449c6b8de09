package objfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"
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

// A File is one object file. Its symbols are numbered from 0: definitions, then references by name.
type File struct {
	data    []byte
	offsets [blockEnd + 1]int
}

// Parse reads an object file that starts with its magic number.
func Parse(data []byte) (*File, error) {
	if len(data) < headerSize {
		return nil, errTruncated
	}
	if got := string(data[:len(magic)]); got != magic {
		return nil, fmt.Errorf("unknown object file format %q: upgrade zeroalloc-lint", got)
	}
	f := &File{data: data}
	previous := headerSize
	for i := range f.offsets {
		f.offsets[i] = f.uint32(flagsOffset + 4 + 4*i)
		if f.offsets[i] > len(data) {
			return nil, errTruncated
		}
		if f.offsets[i] < previous {
			return nil, errDamaged
		}
		previous = f.offsets[i]
	}
	if !f.validNames() || !f.validIndexes() || !f.validRefs() {
		return nil, errDamaged
	}
	return f, nil
}

// FromAssembly reports whether the assembler wrote the file.
func (f *File) FromAssembly() bool { return f.uint32(flagsOffset)&4 != 0 }

// NumDefs returns the number of symbols that the file defines.
func (f *File) NumDefs() int { return f.symbolsBefore(blockNamedRefs) }

// NumIndexed returns the number of definitions that other packages may refer to by number.
func (f *File) NumIndexed() int { return f.symbolsBefore(blockShortHashedDefs) }

func (f *File) symbolsBefore(block int) int {
	return (f.offsets[block] - f.offsets[blockDefs]) / symbolSize
}

func (f *File) size(block int) int { return f.offsets[block+1] - f.offsets[block] }

func (f *File) uint32(at int) int { return int(binary.LittleEndian.Uint32(f.data[at:])) }

// string returns the text that the length and offset at a position refer to.
func (f *File) string(at int) string {
	text := f.data[f.uint32(at+4):][:f.uint32(at)]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// span returns the range of entries that an index block gives to a definition.
func (f *File) span(indexBlock, symbol int) (from, to int) {
	at := f.offsets[indexBlock] + 4*symbol
	return f.uint32(at), f.uint32(at + 4)
}

func (f *File) validNames() bool {
	for block := blockPackages; block <= blockNamedRefs; block++ {
		stride := symbolSize
		if block < blockDefs {
			stride = stringSize
		}
		if f.size(block)%stride != 0 {
			return false
		}
		for at := f.offsets[block]; at < f.offsets[block+1]; at += stride {
			length, start := f.uint32(at), f.uint32(at+4)
			if length < 0 || start < 0 || length > f.offsets[blockImports]-start {
				return false
			}
		}
	}
	return true
}

func (f *File) validIndexes() bool {
	for block, limit := range map[int]int{
		blockRelocIndex: f.size(blockRelocs) / relocSize,
		blockAuxIndex:   f.size(blockAux) / auxSize,
		blockDataIndex:  f.size(blockData),
	} {
		if f.size(block) < 4*(f.NumDefs()+1) {
			return false
		}
		for i := range f.NumDefs() {
			if from, to := f.span(block, i); from < 0 || from > to || to > limit {
				return false
			}
		}
	}
	return true
}

func (f *File) validRefs() bool {
	for block, stride := range map[int]int{blockRelocs: relocSize, blockAux: auxSize} {
		for end := f.offsets[block] + stride; end <= f.offsets[block+1]; end += stride {
			if _, ok := f.ref(f.data[end-8:]); !ok {
				return false
			}
		}
	}
	return true
}
