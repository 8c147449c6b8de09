package objfile

import "encoding/binary"

// Stripped returns a copy of f without the hashes, and without the contents and relocations of the symbols
// for debuggers. That is most of a file. The symbols keep their numbers.
func (f *File) Stripped() *File {
	relocs, contents := f.keptSize(blockRelocIndex)*relocSize, f.keptSize(blockDataIndex)
	indexes := f.offsets[blockRelocs] - f.offsets[blockRelocIndex]
	s := &File{offsets: f.offsets}
	s.data = make([]byte, 0, f.offsets[blockRefFlags]+indexes+relocs+f.size(blockAux)+contents)
	s.data = append(s.data, f.data[:f.offsets[blockRefFlags]]...)
	for block := blockRefFlags; block <= blockEnd; block++ {
		switch s.offsets[block] = len(s.data); block {
		case blockRelocIndex, blockAuxIndex, blockDataIndex, blockAux:
			s.data = append(s.data, f.data[f.offsets[block]:f.offsets[block+1]]...)
		case blockRelocs:
			s.appendKept(f, block, blockRelocIndex, relocSize)
		case blockData:
			s.appendKept(f, block, blockDataIndex, 1)
		}
	}
	return s
}

// keptSize returns the number of entries that an index gives to the symbols that are not for debuggers.
func (f *File) keptSize(indexBlock int) (n int) {
	for i := range f.NumDefs() {
		if from, to := f.span(indexBlock, i); !f.Symbol(i).IsDebug() {
			n += to - from
		}
	}
	return n
}

// appendKept copies those entries from a block of another file, and rewrites the index to match.
func (f *File) appendKept(other *File, block, indexBlock, entrySize int) {
	for i := 0; ; i++ {
		binary.LittleEndian.PutUint32(f.data[f.offsets[indexBlock]+4*i:], uint32((len(f.data)-f.offsets[block])/entrySize))
		if i == f.NumDefs() {
			return
		}
		if from, to := other.span(indexBlock, i); !other.Symbol(i).IsDebug() {
			f.data = append(f.data, other.data[other.offsets[block]:][from*entrySize:to*entrySize]...)
		}
	}
}
