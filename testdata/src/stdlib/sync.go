package stdlib

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var (
	lock    sync.RWMutex
	group   sync.WaitGroup
	once    sync.Once
	signal  = sync.NewCond(&lock)
	shared  sync.Map
	current atomic.Pointer[item]
	value   atomic.Value
	number  atomic.Value
	frames  atomic.Int64
	start   = time.Now()
	timer   = time.NewTimer(time.Hour)
	ctx     = context.Background()
	answer  = sync.OnceValue(func() int { return 42 })
)

//hot:frame
func locks() {
	lock.RLock()
	n++
	lock.RUnlock()
	if lock.TryLock() {
		defer lock.Unlock()
	}
}

//hot:frame
func waitGroup() { group.Add(1); group.Done(); group.Wait(); signal.Broadcast() }

//hot:frame
func onceWithCleanFunction() { once.Do(func() { n++ }) }

//hot:frame
func atomics() {
	frames.Add(1)
	current.CompareAndSwap(nil, first)
	value.Store(first)
	kept = value.Load()
}

//hot:frame
func atomicValueOfInteger(n int) {
	number.Store(n) // want "^box:"
}

//hot:frame
func atomicPointerToLiteral() {
	current.Store(&item{}) // want "^heap:"
}

//hot:frame
func syncMapStore() {
	shared.Store(first, first) // want "^heap:"
}

//hot:frame
func localMutex() {
	var mu sync.Mutex // want "^heap:"
	mu.Lock()
	n++
	mu.Unlock()
}

//hot:frame
func clock() float64 {
	now := time.Now()
	if now.After(start.Add(time.Second)) {
		start = now.Truncate(time.Millisecond)
	}
	return time.Since(start).Seconds() + float64(now.UnixNano())
}

//hot:frame
func timerReused() { timer.Reset(time.Hour); timer.Stop() }

//hot:frame
func timerMade() {
	time.NewTimer(time.Hour).Stop() // want "^heap:"
}

//hot:frame
func timeFormatted() {
	keptText = start.Format(time.Kitchen) // want "^string:"
}

//hot:frame
func contextRead() bool { return ctx.Err() == nil && ctx.Value(first) == nil }

//hot:frame
func contextDerived() {
	kept = context.WithValue(ctx, first, first) // want "^heap:"
}

//hot:frame
func scheduler() int { runtime.Gosched(); runtime.KeepAlive(first); return runtime.NumGoroutine() }
