package proof

import (
	"go/types"
	"reflect"

	"honnef.co/go/tools/go/types/typeutil"
)

// core returns the underlying type of t, or the one that all the types of a
// type parameter share. It is nil if they share none.
func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return typeutil.CoreType(t)
	}
	return t.Underlying()
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	b, ok := core(t).(*types.Basic)
	return ok && b.Info()&info != 0
}

func isInteger(t types.Type) bool { return isBasic(t, types.IsInteger) }
func isString(t types.Type) bool  { return isBasic(t, types.IsString) }
func isSlice(t types.Type) bool   { return sliceElem(t) != nil }

func isSequence(t types.Type) bool { return isString(t) || isSlice(t) }

// sliceElem returns the element type of a slice, and otherwise nil.
func sliceElem(t types.Type) types.Type {
	if s, ok := core(t).(*types.Slice); ok {
		return s.Elem()
	}
	return nil
}

func isSliceOf(t types.Type, kind types.BasicKind) bool {
	b, ok := core(sliceElem(t)).(*types.Basic)
	return ok && b.Kind() == kind
}

// pointee returns what a pointer points to, and otherwise nil.
func pointee(t types.Type) types.Type {
	if p, ok := core(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

// arrayLen returns the length of an array, or of the one that t points to.
func arrayLen(t types.Type) (int64, bool) {
	if elem := pointee(t); elem != nil {
		t = elem
	}
	if a, ok := core(t).(*types.Array); ok {
		return a.Len(), true
	}
	return 0, false
}

// isAggregate reports whether a value of type t may have parts.
func isAggregate(t types.Type) bool {
	switch core(t).(type) {
	case nil, *types.Struct, *types.Array:
		return true
	}
	return false
}

// anyPart reports whether match holds of t or of a field or element stored in it.
func anyPart(t types.Type, match func(types.Type) bool) bool {
	if match(t) {
		return true
	}
	switch t := core(t).(type) {
	case *types.Array:
		return anyPart(t.Elem(), match)
	case *types.Struct:
		for field := range t.Fields() {
			if anyPart(field.Type(), match) {
				return true
			}
		}
	}
	return false
}

// sizeOf returns the size of t, unless that depends on a type argument.
func sizeOf(t types.Type, sizes types.Sizes) (int64, bool) {
	generic := anyPart(t, func(part types.Type) bool {
		_, ok := types.Unalias(part).(*types.TypeParam)
		return ok
	})
	if generic {
		return 0, false
	}
	size := sizes.Sizeof(t)
	return size, size >= 0
}

// alike reports whether one variable could be seen as both an a and a b. It
// compares structure, since pointers convert between named types, packages do
// not share type objects, and a type parameter may stand for anything.
func alike(a, b types.Type) bool {
	for range 4 {
		a, b = core(a), core(b)
		if a == nil || b == nil {
			return true
		}
		if reflect.TypeOf(a) != reflect.TypeOf(b) {
			return false
		}
		switch x := a.(type) {
		case *types.Basic:
			return x.Kind() == b.(*types.Basic).Kind()
		case *types.Struct:
			return sameFieldNames(x, b.(*types.Struct))
		case container:
			a, b = x.Elem(), b.(container).Elem()
		default:
			return true
		}
	}
	return true
}

// A container is a pointer, slice, array, map or channel type.
type container interface{ Elem() types.Type }

func sameFieldNames(a, b *types.Struct) bool {
	if a.NumFields() != b.NumFields() {
		return false
	}
	for i := range a.NumFields() {
		if a.Field(i).Name() != b.Field(i).Name() {
			return false
		}
	}
	return true
}

// valueSpan returns the values of an integer type.
func (e *engine) valueSpan(t types.Type) span {
	b, ok := core(t).(*types.Basic)
	if !ok || b.Info()&types.IsInteger == 0 || b.Info()&types.IsUntyped != 0 {
		return everything()
	}
	width := 8 * int(e.Sizes.Sizeof(b))
	if b.Info()&types.IsUnsigned != 0 {
		return span{max: powerOfTwo(width).plus(-1)}
	}
	return span{powerOfTwo(width - 1).neg(), powerOfTwo(width - 1).plus(-1)}
}

// lengthSpan returns the lengths and capacities of a slice or string type.
// They stay short of the largest int, because the elements need addresses.
func (e *engine) lengthSpan(t types.Type) span {
	longest := e.valueSpan(types.Typ[types.Int]).max
	size := int64(1)
	if elem := sliceElem(t); elem != nil {
		if n, ok := sizeOf(elem, e.Sizes); ok {
			size = n
		}
	} else if !isString(t) {
		size = 0
	}
	if size == 0 {
		return span{max: longest}
	}
	return span{max: lesser(longest.plus(-1<<16), powerOfTwo(56)).over(size)}
}
