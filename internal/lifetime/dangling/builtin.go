package dangling

import (
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// builtin runs a call of a built-in function.
func (f *function) builtin(k *call) value {
	switch source.Builtin(k.common) {
	case "append":
		f.useLists(k)
		slice := k.args[0]
		if _, ok := slice.certain(); !ok {
			slice = f.join(slice.uncertain(), valueOf(f.made(zeroed, k.at, nil)))
		}
		f.copyElements(k, slice, k.args[1])
		return slice
	case "copy":
		f.useLists(k)
		f.copyElements(k, k.args[0], k.args[1])
	case "clear":
		f.useLists(k)
		f.store(k.args[0], null)
	case "delete", "print", "println":
		f.useLists(k)
	case "UnsafeString":
		if f.fn.Pkg == nil || f.fn.Pkg.Pkg.Path() != "strings" { // a Builder never writes over its strings
			return k.args[0]
		}
	case "UnsafeAdd", "UnsafeSlice", "UnsafeSliceData", "UnsafeStringData", "ssa:wrapnilchk":
		return k.args[0]
	}
	return valueOf(f.fresh(k.at, nil))
}

func (f *function) copyElements(k *call, to, from value) {
	if op.HasPlainElements(k.common.Args[0].Type()) {
		return
	}
	elements := f.load(from.offset(anyElement), nil).only(fact.isArenaMemory)
	f.overwrite(k.at, to)
	f.store(to.offset(anyElement), elements)
}
