package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/trace"
	"sync"
	"time"
	"weak"
)

var (
	lock    sync.Mutex
	shared  sync.RWMutex
	group   sync.WaitGroup
	cond    = sync.NewCond(new(sync.Mutex))
	work    = make(chan func())
	timer   = time.NewTimer(time.Hour)
	weakRef = weak.Make(big)

	pcs       [8]uintptr
	stats     runtime.MemStats
	gcStats   = debug.GCStats{Pause: make([]time.Duration, 0, 1000), PauseEnd: make([]time.Time, 0, 1000)}
	records   = make([]runtime.MemProfileRecord, 1000)
	threads   = make([]runtime.StackRecord, 100)
	keepAlive = runtime.KeepAlive
	pinner    runtime.Pinner
	self      = runtime.FuncForPC(reflect.ValueOf(deep).Pointer())
	cleanups  = many(func() runtime.Cleanup { return runtime.AddCleanup(big, func(int) {}, 0) })

	failure       = error(&os.PathError{})
	timeout       interface{ Timeout() bool }
	mapValue      = reflect.ValueOf(by64)
	textMap       = reflect.ValueOf(byText)
	key, textKey  = reflect.ValueOf(int64(-1)), reflect.ValueOf(text)
	bigValue      = reflect.ValueOf(big).Elem()
	sliceValue    = reflect.ValueOf(pointers)
	stringerValue = reflect.ValueOf(new(fmt.Stringer)).Elem()
	durationValue = reflect.ValueOf(time.Hour)
	signals       = make(chan *int, 1)
	signal        = reflect.ValueOf(signals)
	pointerValue  = reflect.ValueOf(&next)
	doomedValues  = many(func() reflect.Value { return reflect.ValueOf(map[int]int{1: 1}) })
	openValues    = many(func() reflect.Value { return reflect.ValueOf(make(chan int)) })
	stringerType  = reflect.TypeFor[fmt.Stringer]()
)

func init() {
	go func() {
		for f := range work {
			f()
		}
	}()
}

var _ = add(
	// Each of these blocks until the worker has run.
	probe{"sync.runtime_SemacquireWaitGroup sync.runtime_Semrelease", func() {
		group.Add(1)
		work <- func() { runtime.Gosched(); group.Done() }
		group.Wait()
		group.Add(0)
	}},
	probe{"internal/sync.runtime_SemacquireMutex internal/sync.runtime_Semrelease internal/sync.runtime_nanotime", func() {
		lock.Lock()
		work <- func() { runtime.Gosched(); lock.Unlock() }
		lock.Lock()
		next++
		lock.Unlock()
	}},
	probe{"sync.runtime_SemacquireRWMutex sync.runtime_SemacquireRWMutexR", func() {
		shared.RLock()
		work <- func() { runtime.Gosched(); shared.RUnlock() }
		shared.Lock()
		work <- func() { runtime.Gosched(); shared.Unlock() }
		shared.RLock()
		next++
		shared.RUnlock()
	}},
	probe{"sync.runtime_notifyListWait sync.runtime_notifyListNotifyOne sync.runtime_notifyListNotifyAll", func() {
		cond.L.Lock()
		work <- func() { cond.L.Lock(); cond.Signal(); cond.L.Unlock() }
		cond.Wait()
		work <- func() { cond.L.Lock(); cond.Broadcast(); cond.L.Unlock() }
		cond.Wait()
		cond.L.Unlock()
		cond.Signal()
		cond.Broadcast()
	}},

	probe{"time.Sleep", func() { time.Sleep(time.Millisecond) }},
	probe{"time.runtimeNow time.runtimeNano time.now runtime.nanotime runtime.nanotime1", func() { next = int(time.Since(time.Now())) }},
	probe{"time.stopTimer", func() { timer.Reset(time.Hour); timer.Stop() }},
	probe{"weak.runtime_makeStrongFromWeak", func() { found = weakRef.Value() != nil }},
	probe{"internal/reflectlite.Value.Set internal/reflectlite.ifaceE2I internal/reflectlite.typedmemmove " +
		"internal/reflectlite.resolveNameOff internal/reflectlite.resolveTypeOff", func() { errors.As(failure, &timeout) }},

	probe{"reflect.mapaccess reflect.mapaccess_faststr reflect.mapdelete reflect.mapdelete_faststr reflect.mapclear", func() {
		found = mapValue.MapIndex(key).IsValid() || textMap.MapIndex(textKey).IsValid()
		mapValue.SetMapIndex(key, reflect.Value{})
		textMap.SetMapIndex(textKey, reflect.Value{})
		doomedValues().Clear()
	}},
	probe{"reflect.typedmemmove reflect.typedmemclr reflect.typedslicecopy reflect.typedarrayclear reflect.ifaceE2I", func() {
		bigValue.Set(bigValue)
		bigValue.SetZero()
		reflect.Copy(sliceValue, sliceValue)
		sliceValue.Clear()
		stringerValue.Set(durationValue)
	}},
	probe{"~reflect.resolveNameOff ~reflect.resolveTypeOff", func() { found = durationValue.Type().Implements(stringerType) }},
	probe{"reflect.chansend0 reflect.chanlen reflect.chanclose", func() {
		signal.Send(pointerValue)
		found = signal.Len() > 0
		<-signals
		openValues().Close()
	}},

	probe{"runtime.Gosched runtime.mcall", func() { runtime.Gosched() }},
	probe{"runtime.Callers runtime.callers", func() { runtime.Callers(0, pcs[:]) }},
	probe{"runtime.(*Func).Entry runtime.(*Func).FileLine runtime.(*moduledata).textAddr", func() { _, next = self.FileLine(self.Entry()) }},
	probe{"runtime.ReadMemStats", func() { runtime.ReadMemStats(&stats) }},
	probe{"runtime.LockOSThread", func() { runtime.LockOSThread(); runtime.UnlockOSThread() }},
	probe{"runtime.GOMAXPROCS", func() { runtime.GOMAXPROCS(1) }},
	probe{"~runtime.KeepAlive", func() { keepAlive(boxed) }},
	probe{"runtime.GC", func() { runtime.GC() }},
	probe{"runtime.MemProfile runtime.ThreadCreateProfile", func() { runtime.MemProfile(records, true); runtime.ThreadCreateProfile(threads) }},
	probe{"runtime.SetBlockProfileRate", func() { runtime.SetBlockProfileRate(1000); runtime.SetBlockProfileRate(0) }},
	probe{"runtime.(*Pinner).Unpin", func() { pinner.Unpin() }},
	probe{"runtime.Cleanup.Stop", func() { cleanups().Stop() }},
	probe{"runtime/debug.setGCPercent runtime/debug.setMemoryLimit runtime/debug.setMaxThreads runtime/debug.SetTraceback", func() {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(-1)
		debug.SetMaxThreads(10000)
		debug.SetTraceback("single")
	}},
	probe{"runtime/debug.freeOSMemory runtime/debug.readGCStats", func() { debug.FreeOSMemory(); debug.ReadGCStats(&gcStats) }},
	probe{"runtime/trace.userLog", func() { trace.Log(context.Background(), "", text) }},
	probe{"runtime.SetDefaultGOMAXPROCS", func() { runtime.SetDefaultGOMAXPROCS() }},
)
