// Package casts holds func values that are stored past the type system.
package casts

import (
	"reflect"
	"unsafe"
)

var kept *int

type entity struct{ id int }

var (
	untyped = func(unsafe.Pointer) {
		kept = new(int)
	}
	typed = *(*func(*entity))(unsafe.Pointer(&untyped))
)

// Excused: the allocation is in a target that cannot be traced.
//
//hot:frame
func castBetweenFuncTypes() {
	typed(nil) // want "^unknown: .* cannot be traced"
}

type service struct{ hook func(int) }

var injected = service{func(int) {}}

func init() {
	field := reflect.ValueOf(&injected).Elem().Field(0)
	*reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Interface().(*func(int)) = func(int) {
		kept = new(int) // want "^heap:"
	}
}

//hot:frame
func setByNewAt() { injected.hook(1) }

type untouched struct{ hook func(int) }

var plain = untouched{func(int) {}}

//hot:frame
func neverReflectedOn() { plain.hook(1) }

type hook func(bool)

func (h *hook) set(f func(bool)) { *h = f }

type button struct{ hook }

var start = button{func(bool) {}}

func init() {
	set := (*button).set
	set(&start, func(bool) {
		kept = new(int) // want "^heap:"
	})
}

//hot:frame
func setByMethodExpression() { start.hook(true) }
