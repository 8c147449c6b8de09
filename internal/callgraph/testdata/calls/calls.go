// Each dynamic call says what it can run.
package main

import (
	"reflect"
	"unsafe"
)

type button struct{ onClick, onHover func(int) }

func jump(int)        {}
func neverStored(int) {}

func unused(b *button) { b.onClick = neverStored }

func field(b *button) {
	b.onClick(1) // is: jump
	b.onHover(1) // is: nil
}

func walk(int8) {}
func run(int8)  {}

func table(moves map[string][]func(int8)) {
	moves["a"][0](1) // is: run walk
}

type named struct{ hook func(int16) }
type twin struct{ hook func(int16) }

func viaTwin(int16) {}

func converted(n named) {
	n.hook(1) // is: viaTwin
}

type shape interface{ area() int }
type circle struct{ r int }
type square struct{ side int }

func (c circle) area() int { return c.r }
func (s square) area() int { return s.side }

var services = map[string]any{}

func asserted() {
	services["shape"].(shape).area() // is: circle
}

func identity[T any](v T) T { return v }

func viaGeneric(int32) {}

func generic() {
	identity(viaGeneric)(1) // is: viaGeneric
}

func viaChannel(int64) {}

func received(c chan func(int64)) {
	(<-c)(1) // is: viaChannel
}

type saved struct{ Shape shape }

func reflected(s *saved) {
	reflect.ValueOf(s).Elem().Field(0).Set(reflect.ValueOf(square{2}))
	s.Shape.area() // is: circle? square? incomplete
}

func viaCast(uint8) {}

func cast(p unsafe.Pointer) {
	(*(*func(uint8))(p))(1) // is: viaCast? incomplete
}

func main() {
	field(&button{onClick: jump})
	table(map[string][]func(int8){"a": append([]func(int8){walk}, run)})
	converted(named(twin{viaTwin}))
	services["shape"] = circle{1}
	asserted()
	generic()
	c := make(chan func(int64), 1)
	c <- viaChannel
	received(c)
	reflected(new(saved))
	go func(n uint8) { c <- nil }(1) // it is never a value, so no guess takes it
	hidden := viaCast
	cast(unsafe.Pointer(&hidden))
}
