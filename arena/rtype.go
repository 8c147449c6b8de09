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
	size     uintptr
	ptrBytes uintptr // zero exactly when the type holds no pointers
	hash     uint32
}

func typeOf[T any]() *rtype {
	return rtypeOf(reflect.TypeFor[T]())
}

func rtypeOf(t reflect.Type) *rtype {
	type iface struct {
		methods unsafe.Pointer
		value   *rtype
	}
	return (*iface)(unsafe.Pointer(&t)).value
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
	if got := typeOf[T](); got.size != want.Size() || got.ptrBytes != ptrBytes {
		panic(fmt.Sprintf("arena: %s describes type %v in a way that this version of the package does not know; upgrade it",
			runtime.Version(), want))
	}
}
