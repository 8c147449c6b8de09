//go:build !race

package runtimefn_test

import (
	"errors"
	"iter"
	"maps"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

var (
	sink    any
	number  = 1000
	text    = strings.Repeat("x", 100)
	pointer *int
	ints    []int
	str     string
	found   bool
	other   = any(time.Minute)
)

func fullMap() map[int]int {
	m := map[int]int{}
	for i := range 1000 {
		m[i] = i
	}
	return m
}

func TestFreeRowsDoNotAllocate(t *testing.T) {
	var (
		m, doomed = fullMap(), fullMap()
		fullMaps  [32]map[int]int
		next      int
		channel   = make(chan int, 1)
		ping      = make(chan int)
		timer     = time.NewTimer(time.Hour)
		atom      atomic.Pointer[int]
		weakRef   = weak.Make(&next)
		stats     runtime.MemStats
		pcs       [8]uintptr
		group     sync.WaitGroup
		value     = reflect.ValueOf(&ints).Elem()
		boxed     = any(time.Second)
		keyed     = map[any]int{text: 1}
	)
	for i := range fullMaps {
		fullMaps[i] = fullMap()
	}
	go func() {
		for range ping {
			group.Done()
		}
	}()
	defer close(ping)
	defer timer.Stop()
	for names, run := range map[string]func(){
		"runtime.mapaccess2_fast64":               func() { _, found = m[number] },
		"runtime.mapaccess1 runtime.nilinterhash": func() { number += keyed[boxed] },
		"runtime.mapdelete_fast64":                func() { delete(doomed, next); next++ },
		"runtime.mapclear":                        func() { clear(fullMaps[next%len(fullMaps)]); next++ },
		"runtime.mapIterStart runtime.mapIterNext": func() {
			for k := range m {
				next = k
			}
		},
		"runtime.chansend1 runtime.chanrecv1": func() { channel <- 1; <-channel },
		"runtime.selectgo": func() {
			channel <- 1
			select {
			case <-channel:
			case <-timer.C:
			}
		},
		"sync.runtime_SemacquireWaitGroup sync.runtime_Semrelease": func() { group.Add(1); ping <- 1; group.Wait() },
		"runtime.typeAssert":                          func() { _, found = boxed.(interface{ Hours() float64 }) },
		"runtime.efaceeq":                             func() { found = boxed == other },
		"runtime.countrunes":                          func() { next = len([]rune(text)) },
		"sync/atomic.StorePointer":                    func() { atom.Store(&number) },
		"time.Sleep":                                  func() { time.Sleep(time.Nanosecond) },
		"time.runtimeNow time.runtimeNano":            func() { next = int(time.Since(time.Now())) },
		"time.resetTimer time.stopTimer":              func() { timer.Reset(time.Hour); timer.Stop() },
		"weak.runtime_makeStrongFromWeak":             func() { pointer = weakRef.Value() },
		"reflect.typedmemclr":                         func() { value.SetZero() },
		"syscall.Getpagesize":                         func() { next = os.Getpagesize() },
		"runtime.Gosched runtime.mcall":               runtime.Gosched,
		"runtime.Callers runtime.callers":             func() { runtime.Callers(0, pcs[:]) },
		"runtime.ReadMemStats":                        func() { runtime.ReadMemStats(&stats) },
		"runtime.LockOSThread runtime.UnlockOSThread": func() { runtime.LockOSThread(); runtime.UnlockOSThread() },
		"runtime.GOMAXPROCS runtime.NumGoroutine":     func() { next = runtime.GOMAXPROCS(0) + runtime.NumGoroutine() },
	} {
		for name := range strings.FieldsSeq(names) {
			if effect, _ := runtimefn.Lookup(name); effect != runtimefn.Free {
				t.Errorf("%s has effect %d, want Free", name, effect)
			}
		}
		next = 0
		if n := testing.AllocsPerRun(20, run); n != 0 {
			t.Errorf("%s: %v allocations", names, n)
		}
	}
}

func generic[T any]() {}

func TestAllocatingRowsAllocate(t *testing.T) {
	m, pcs := fullMap(), make([]uintptr, 1)
	runtime.Callers(0, pcs)
	genericFunc := runtime.FuncForPC(reflect.ValueOf(generic[int]).Pointer())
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
		"maps.clone":                  func() { sink = maps.Clone(m) },
		"internal/bytealg.MakeNoZero": func() { new(strings.Builder).Grow(number) },
		"reflect.unsafe_New":          func() { reflect.New(reflect.TypeFor[int]()) },
		"reflect.rselect":             func() { reflect.Select(cases) },
	} {
		if effect, _ := runtimefn.Lookup(name); effect < runtimefn.NewObject {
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
