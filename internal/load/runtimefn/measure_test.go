//go:build !race

package runtimefn_test

import (
	"errors"
	"iter"
	"maps"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

var (
	sink    any
	number  = 1000
	text    = strings.Repeat("x", 100)
	pointer *int
	ints    []int
	str     string
)

func fullMap() map[int]int {
	m := map[int]int{}
	for i := range 1000 {
		m[i] = i
	}
	return m
}

func generic[T any]() {}

func TestAllocatingRowsAllocate(t *testing.T) {
	m, pcs := fullMap(), make([]uintptr, 1)
	runtime.Callers(0, pcs)
	genericFunc := runtime.FuncForPC(reflect.ValueOf(generic[int]).Pointer())
	// A goroutine that ends is used again, so these wait for the end of the test.
	fired := make(chan bool)
	after := time.AfterFunc(time.Hour, func() { fired <- true; <-t.Context().Done() })
	fireOften := func() { // more often than other tests leave goroutines behind
		for range 100 {
			after.Reset(0)
			<-fired
		}
	}
	closed := make(chan int)
	close(closed)
	cases := make([]reflect.SelectCase, 9)
	for i := range cases {
		cases[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(closed)}
	}
	for name, run := range map[string]func(){
		"runtime.newobject":           func() { pointer = new(int) },
		"runtime.convT64":             func() { sink = number },
		"runtime.makeslice":           func() { ints = make([]int, number) },
		"runtime.growslice":           func() { ints = append([]int(nil), number) },
		"runtime.makemap":             func() { sink = make(map[int]int, number) },
		"runtime.makechan":            func() { sink = make(chan int) },
		"runtime.concatstring2":       func() { str = text + text },
		"runtime.stringtoslicerune":   func() { number += len([]rune(text)[100:]) },
		"runtime.Caller":              func() { _, str, _, _ = runtime.Caller(0) },
		"runtime.CallersFrames":       func() { sink = runtime.CallersFrames(pcs) },
		"runtime.(*Func).Name":        func() { str = genericFunc.Name() },
		"runtime.newcoro":             func() { _, stop := iter.Pull(maps.Keys(m)); stop() },
		"time.newTimer":               func() { time.NewTimer(time.Hour).Stop() },
		"time.resetTimer":             fireOften,
		"maps.clone":                  func() { sink = maps.Clone(m) },
		"internal/bytealg.MakeNoZero": func() { new(strings.Builder).Grow(number) },
		"reflect.unsafe_New":          func() { reflect.New(reflect.TypeFor[int]()) },
		"reflect.rselect":             func() { reflect.Select(cases) },
	} {
		if effect, _ := runtimefn.Lookup(name, runtime.GOOS); effect < runtimefn.NewObject {
			t.Errorf("%s has effect %d, which does not allocate", name, effect)
		}
		if testing.AllocsPerRun(20, run) == 0 {
			t.Errorf("%s does not allocate", name)
		}
	}
}

func TestPoolAllocatesOnlyUntilItIsWarm(t *testing.T) {
	pool := sync.Pool{New: func() any { return new([64]byte) }}
	if n := testing.AllocsPerRun(100, func() { sink = pool.Get() }); n != 1 {
		t.Errorf("a miss makes %v allocations, want 1", n)
	}
	if n := testing.AllocsPerRun(100, func() { pool.Put(pool.Get()) }); n != 0 {
		t.Errorf("a warm pool makes %v allocations, want 0", n)
	}
	if n := testing.AllocsPerRun(10, func() { new(sync.Pool).Put(&number) }); n < 2 {
		t.Errorf("a new pool and its first Put make %v allocations, want the pool and its lists", n)
	}
}

type wideError [3]int

func (wideError) Error() string { return "wide" }

func TestErrorsAsSetsItsTargetWithoutAllocating(t *testing.T) {
	var err error = wideError{number}
	for _, target := range []any{new(wideError), new(error), new(any), new(interface{ Error() string })} {
		if n := testing.AllocsPerRun(100, func() { errors.As(err, target) }); n != 0 {
			t.Errorf("a target of type %T makes %v allocations, want 0", target, n)
		}
	}
}
