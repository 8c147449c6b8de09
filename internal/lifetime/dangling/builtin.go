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
		return f.append(k)
	case "copy":
		f.useLists(k)
		if !op.HasPlainElements(k.common.Args[0].Type()) {
			elements := f.load(k.args[1].offset(anyElement), nil)
			f.overwrite(k.at, k.args[0])
			f.add(k.args[0], anyElement, elements)
		}
	case "clear":
		f.useLists(k)
		f.store(k.args[0], null)
	case "delete":
		f.useLists(k)
		if addr, ok := k.args[0].offset(f.index(keyOf(k.common.Args[1]))).certain(); ok {
			f.noteReplacement(addr, false)
		}
		f.remove(k.args[0], edited)
		f.store(k.args[0].offset(mapKeys), f.marker(edited))
	case "print", "println":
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

// refill allows for an append, which may have overwritten elements beyond the length of its operand.
func (f *function) refill(slice value) {
	for _, x := range slice {
		if x.obj == nil || x.obj.kind == forgotten || x.obj.kind == backing {
			continue
		}
		x.obj.isEdited, x.obj.isRefilled = true, true
		if held := f.memory[x.obj]; held != nil {
			f.memory[x.obj] = held.only(func(y fact) bool {
				return y.at == "" || !y.at.startsWith(x.in) || y.at == y.at.general() && (y.stale == nil || y.isStalePooled())
			})
		}
	}
}

func (f *function) append(k *call) value {
	slice, grown := k.args[0], valueOf(f.made(zeroed, k.at, nil))
	var elements value
	if !op.HasPlainElements(k.common.Args[0].Type()) {
		elements = f.load(k.args[1].offset(anyElement), nil).only(f.isFollowed)
		f.refill(slice)
	}
	if _, ok := slice.certain(); !ok {
		slice = f.join(slice.uncertain(), grown)
	} else if len(elements) > 0 { // the caller's slice may be nil
		slice = f.join(slice, grown.uncertain())
	}
	f.add(slice, anyElement, elements)
	return slice
}
