// This is the program of the self-check. It reaches each family of allocator in the runtime, each way of
// making a call, and code that looks as if it allocated and does not. When run, it prints how often each
// function allocated.
package main

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

type shape interface{ grow() }

type stepper interface{ step() }

type blob struct{ cells *[64]int }

type counter struct{ n int }

type node struct{ next *node }

var (
	number  = 1000
	text    = "some text that is too long for a buffer on the stack"
	numbers = []int{3, 1, 2}
	table   = map[int]int{1: 1}

	shapes   = []shape{&blob{}}
	steppers = []stepper{&counter{}}
	callback = fill

	kept struct {
		tiny    *byte
		node    *node
		large   *[1 << 16]byte
		int     *int
		ints    []int
		bytes   []byte
		text    string
		any     any
		f       func() int
		table   map[int]int
		channel chan int
	}
)

func (c *counter) step() { c.n++ }

//go:noinline
func (b *blob) grow() { b.cells = new([64]int) } // want heap

//go:noinline
func fill() { kept.ints = []int{1, 2, 3} } // want heap

//go:noinline
func clone[T any](v T) *T { return &v } // want heap

//hot:frame
func allocTiny() { kept.tiny = new(byte) } // want heap

//hot:frame
func allocPointers() { kept.node = &node{} } // want heap

//hot:frame
func allocLarge() { kept.large = new([1 << 16]byte) } // want heap

//hot:frame
func allocSlice() { kept.ints = make([]int, number) } // want heap

//hot:frame
func allocMap() { kept.table = make(map[int]int) } // want heap

//hot:frame
func allocChannel() { kept.channel = make(chan int) } // want heap

//hot:frame
func allocAppend() { kept.ints = append(numbers, 4) } // want growth

//hot:frame
func allocInsert() { table[len(table)+1] = 1 } // want growth

//hot:frame
func allocBox() { kept.any = number } // want box

//hot:frame
func allocConcatenation() { kept.text = text + text } // want string

//hot:frame
func allocConversion() { kept.bytes = []byte(text) } // want string

//hot:frame
func allocClosure() {
	n := number
	kept.f = func() int { return n } // want closure
}

//hot:frame
func allocInMethod() { shapes[0].grow() }

//hot:frame
func allocInFuncValue() { callback() }

//hot:frame
func allocInGeneric() { kept.int = clone(number) }

//hot:frame
func allocInLibrary() { kept.text = strconv.Itoa(number) } // want string

//hot:frame
func cleanStack() {
	n := node{next: new(node)}
	scratch := make([]int, 8)
	copy(scratch, numbers)
	if n.next.next == nil {
		number += scratch[7]
	}
}

//hot:frame
func cleanCalls() {
	defer steppers[0].step()
	number += table[0]
}

//hot:frame
func cleanLibrary() {
	slices.Sort(numbers)
	number += strings.IndexByte(text, 's')
}

//hot:frame
func cleanPanic() {
	if number < 0 {
		panic("negative: " + text)
	}
}

func main() {
	runtime.GOMAXPROCS(1)
	for _, f := range []struct {
		name string
		run  func()
	}{
		{"allocTiny", allocTiny}, {"allocPointers", allocPointers}, {"allocLarge", allocLarge},
		{"allocSlice", allocSlice}, {"allocMap", allocMap}, {"allocChannel", allocChannel},
		{"allocAppend", allocAppend}, {"allocInsert", allocInsert}, {"allocBox", allocBox},
		{"allocConcatenation", allocConcatenation}, {"allocConversion", allocConversion},
		{"allocClosure", allocClosure}, {"allocInMethod", allocInMethod}, {"allocInFuncValue", allocInFuncValue},
		{"allocInGeneric", allocInGeneric}, {"allocInLibrary", allocInLibrary},
		{"cleanStack", cleanStack}, {"cleanCalls", cleanCalls}, {"cleanLibrary", cleanLibrary}, {"cleanPanic", cleanPanic},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 100 {
			f.run()
		}
		runtime.ReadMemStats(&after)
		println(f.name, after.Mallocs-before.Mallocs)
	}
}
