package machine

import (
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/machine/disasm"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

// StackBuffer returns how many elements the result of a string operation or a make may have and still
// lie on the stack: bytes, runes, or the capacity of the slice. It is 0 if the compiler provided no buffer, or
// if the code does not show one.
func (c Call) StackBuffer() int64 {
	if c.in == nil || !c.mayHaveBuffer() {
		return 0
	}
	if c.in.buffers == nil {
		c.in.findBuffers()
	}
	return c.in.buffers[c.offset]
}

func (c Call) mayHaveBuffer() bool {
	effect, _ := c.Leaf()
	return effect == runtimefn.Concat || effect == runtimefn.ConvertString || c.Name == "runtime.makeslice"
}

// findBuffers reads the compiler's decisions. The runtime's string functions take the buffer, or nil, as their
// first argument. A small make does not reach makeslice, whose third argument is the capacity.
func (f *Func) findBuffers() {
	var calls []Call
	var offsets []int
	f.Body().EachCall(func(c Call) {
		if c.mayHaveBuffer() {
			calls, offsets = append(calls, c), append(offsets, c.offset)
		}
	})
	f.buffers = map[int]int64{}
	for i, found := range f.code().Calls(offsets) {
		if c := calls[i]; c.Name == "runtime.makeslice" {
			f.buffers[c.offset] = found.ThirdExceeds
		} else if found.FirstIsOnStack {
			f.buffers[c.offset] = runtimefn.StringBuffer
		}
	}
}

func (f *Func) code() disasm.Func {
	obj := f.sym.obj
	code := disasm.Func{Arch: f.prog.Build.Toolchain.Arch, Code: f.sym.data()}
	tables := map[int]bool{}
	for r := range obj.Relocs(f.sym.index) {
		if r.Kind == objfile.RelocAddress || r.IsCall() {
			code.Relocs = append(code.Relocs, r.Offset)
		}
		if r.To.Kind != objfile.Defined || tables[r.To.Index] || !strings.HasPrefix(obj.Symbol(r.To.Index).Name, f.Name+".jump") {
			continue
		}
		tables[r.To.Index] = true
		for entry := range obj.Relocs(r.To.Index) {
			code.Entries = append(code.Entries, int(entry.Addend))
		}
	}
	return code
}
