package op

import (
	"go/types"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// TypeName returns the name of t if package arena declares it, and otherwise "".
func TypeName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == ArenaPath {
		return named.Obj().Name()
	}
	return ""
}

// IsArena reports whether t is a pointer to an Arena, or to a Rotation or Workers, which stand for theirs.
func IsArena(t types.Type) bool { return pointsTo(t, "Arena", "Rotation", "Workers") }

// IsContainer reports whether t is a pointer to a Map, Heap, Queue or Ring.
func IsContainer(t types.Type) bool { return pointsTo(t, "Map", "Heap", "Queue", "Ring") }

func pointsTo(t types.Type, names ...string) bool {
	p, ok := types.Unalias(t).(*types.Pointer)
	return ok && slices.Contains(names, TypeName(p.Elem()))
}

// HasElements reports whether t is a slice, a map or a container.
func HasElements(t types.Type) bool { return IsSlice(t) || IsMap(t) || IsContainer(t) }

// IsMap reports whether the values of type t are maps.
func IsMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

// IsPointer reports whether the values of type t are pointers.
func IsPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// HoldsPointers reports whether a value of type t can refer to other memory. A type parameter may.
func HoldsPointers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0 || t.Kind() == types.UnsafePointer
	case *types.Array:
		return t.Len() > 0 && HoldsPointers(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if HoldsPointers(field.Type()) {
				return true
			}
		}
		return false
	case *types.Tuple:
		for v := range t.Variables() {
			if HoldsPointers(v.Type()) {
				return true
			}
		}
		return false
	}
	return true
}

// IsSlice reports whether the values of type t are slices.
func IsSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// IsUnsafePointer reports whether t is unsafe.Pointer.
func IsUnsafePointer(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.UnsafePointer
}

// HasPlainElements reports whether t is a string, or a slice whose elements hold no pointers.
func HasPlainElements(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && !HoldsPointers(slice.Elem()) || typeid.IsString(t)
}
