package main

import (
	"fmt"
	"strings"
	"time"
)

type (
	large   [200]*int
	wrapped struct {
		e fmt.Stringer
		a any
	}
)

var (
	next    int
	found   bool
	pointer *int
	text    = strings.Repeat("x", 100)

	boxed, other         = any(time.Hour), any(time.Minute)
	stringer             = fmt.Stringer(time.Hour)
	composite            = any(wrapped{time.Hour, text})
	same                 = any(wrapped{time.Hour, text})
	pointers, more       = make([]*int, 100), make([]*int, 100)
	big, bigger          = new(large), new(large)
	by32, by64           = filled(func(i int) int32 { return int32(i) }), filled(func(i int) int64 { return int64(i) })
	byText               = filled(func(i int) string { return text[:i%100] + fmt.Sprint(i) })
	byAny                = filled(func(i int) any { return time.Duration(i) })
	byStringer           = filled(func(i int) fmt.Stringer { return time.Duration(i) })
	fat                  = map[int]large{1: {}}
	doomed               = many(func() map[int]int { return filled(func(i int) int { return i }) })
	open                 = many(func() chan int { return make(chan int) })
	buffered, ping, pong = make(chan int, 1), make(chan int), make(chan int)
	never                = make(chan int)
)

func filled[K comparable](key func(int) K) map[K]int {
	m := map[K]int{}
	for i := range 300 {
		m[key(i)] = i
	}
	return m
}

// many returns a function that gives a new value for each run of a probe.
func many[T any](create func() T) func() T {
	all := make([]T, 101)
	for i := range all {
		all[i] = create()
	}
	return func() T { next++; return all[next-1] }
}

func init() {
	go func() {
		for n := range ping {
			pong <- n
		}
	}()
}

//go:noinline
func deep(n int) int {
	var room [256]int
	if room[n%256] = n; n == 0 {
		return 0
	}
	return deep(n-1) + room[n/2%256]
}

//go:noinline
func asserted[I any](x any) bool {
	_, ok := x.(I)
	return ok && any(x.(I)) != nil
}

var _ = add(
	probe{"runtime.mapaccess* ~runtime.nilinterhash ~runtime.interhash ~runtime.typehash", func() {
		next = by32[1] + by64[1] + byText[text] + byAny[composite] + byStringer[stringer] + len(fat[1])
		_, found = by32[1]
		_, found = by64[1]
		_, found = byText[text]
		_, found = byAny[boxed]
		*big, found = fat[2]
	}},
	probe{"runtime.mapdelete*", func() {
		next++
		delete(by32, int32(next))
		delete(by64, int64(next))
		delete(byText, "x1")
		delete(byAny, boxed)
	}},
	probe{"runtime.mapclear", func() { clear(doomed()) }},
	probe{"runtime.mapIterStart runtime.mapIterNext internal/runtime/maps.(*Iter).Next", func() {
		for _, next = range byText {
		}
	}},
	probe{"runtime.efaceeq runtime.ifaceeq ~runtime.interequal ~runtime.nilinterequal", func() {
		found = boxed == other || composite != same || stringer == fmt.Stringer(time.Second) || byAny[same]+byStringer[stringer] > 0
	}},
	probe{"runtime.typeAssert runtime.interfaceSwitch", func() {
		_, found = boxed.(interface{ Hours() float64 })
		switch boxed.(type) {
		case error:
			next++
		case interface{ Minutes() float64 }:
			next--
		}
	}},
	probe{"runtime.assertE2I runtime.assertE2I2", func() { found = asserted[fmt.Stringer](boxed) }},
	probe{"runtime.typedslicecopy runtime.memclrHasPointers runtime.wbMove runtime.wbZero", func() {
		copy(pointers, more)
		clear(more)
		*big = *bigger
		*bigger = large{}
	}},
	probe{"runtime.chansend1 runtime.chanrecv1 runtime.chanrecv2", func() {
		ping <- 1
		<-pong
		ping <- 1
		_, found = <-pong
	}},
	probe{"runtime.selectnbsend runtime.selectnbrecv runtime.chanlen runtime.chancap", func() {
		select {
		case buffered <- len(buffered) + cap(buffered):
		default:
		}
		select {
		case <-buffered:
		default:
		}
	}},
	probe{"runtime.selectgo", func() {
		ping <- 1
		select {
		case <-pong:
		case <-never:
		}
	}},
	probe{"runtime.closechan", func() { close(open()) }},
	probe{"runtime.gorecover", func() { defer func() { found = recover() != nil }() }},
	probe{"runtime.morestack*", func() { next++; deep(4 * next) }},
	probe{`runtime.printbool runtime.printcomplex64 runtime.printcomplex128 runtime.printeface runtime.printfloat32 ` +
		`runtime.printfloat64 runtime.printhex runtime.printiface runtime.printint runtime.printnl runtime.write runtime.printpointer ` +
		`runtime.printslice runtime.printsp runtime.printstring runtime.printuint runtime.printuintptr`, func() {
		x := -1.2345678901234567e-300 * float64(len(text))
		println(found, complex64(complex(x, x)), complex(x, x), boxed, float32(x), x, stringer, next, pointer, more, "", uint(next), uintptr(next))
	}},
)
