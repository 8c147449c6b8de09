// Package cgo makes cgo write each kind of stub.
package cgo

/*
#cgo nocallback touch
#cgo noescape touch
static void touch(void *p) {}
static int fail(char **p) { return -1; }
*/
import "C"

import "unsafe"

var sink any

func Stubs(s string, b []byte) {
	text := C.CString(s)
	sink = C.GoString(text) + C.GoStringN(text, 1)
	sink = C.GoBytes(C.CBytes(b), 1)
	C.touch(unsafe.Pointer(&b[0]))
	_, sink = C.fail(&text)
}

//export Callback
func Callback(p *C.int) *C.int { return p }
