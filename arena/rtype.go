package arena

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"
)

// rtype is the start of the runtime's description of a type. Reading it tells
// in one load whether a type holds pointers, where reflect walks every field.
type rtype struct {
	size uintptr
	// Zero exactly when the type holds no pointers. The runtime has a uintptr
	// here, but the compiler makes a constant only of a load of another type.
	ptrBytes uint
	hash     uint32
}

func typeOf[T any]() *rtype {
	return rtypeOf(reflect.TypeFor[T]())
}

func rtypeOf(t reflect.Type) *rtype {
	return (*rtype)(dataOf(t))
}

// dataOf returns v if it is a pointer, and otherwise the address of its value.
//
// Under -asan and -d=checkptr=2, a conversion to unsafe.Pointer moves its target
// to the heap. The directive prevents that, but not in a generic function.
//
//go:nocheckptr
func dataOf(v any) unsafe.Pointer {
	type eface struct{ _, data unsafe.Pointer }
	return (*eface)(unsafe.Pointer(&v)).data
}

// Go does not promise the layout of rtype, and misreading it would hide
// pointers from the collector. Refuse to start instead.
func init() {
	type mixed struct {
		_ [3]uintptr
		_ *int
		_ [5]uintptr
	}
	const word = unsafe.Sizeof(uintptr(0))
	verifyLayout[byte](0)
	verifyLayout[[7]float64](0)
	verifyLayout[[0]*int](0)
	verifyLayout[string](word)
	verifyLayout[any](2 * word)
	verifyLayout[mixed](4 * word)
}

func verifyLayout[T any](ptrBytes uintptr) {
	want := reflect.TypeFor[T]()
	if got := typeOf[T](); got.size != want.Size() || uintptr(got.ptrBytes) != ptrBytes {
		panic(fmt.Sprintf("arena: %s describes type %v in a way that this version of the package does not know; upgrade it",
			runtime.Version(), want))
	}
}
