package main

import (
	"sync"

	"github.com/zeroalloc/zeroalloc/arena"
)

var (
	atInit, byHelper, inSetUpLoop, beforeLoop = small(), small(), small(), small()
	inFrameLoop, byHelperInLoop, byCallback   = small(), small(), small()
)

func init() {
	atInit.Reset()
	prepare()
	for _, a := range []*arena.Arena{inSetUpLoop} {
		a.Reset()
	}
}

func prepare() { byHelper.Reset() }

//hot:frame
func badResetAtInit(*game) {
	arena.MakeSlice[int](atInit, 8, 8) // want `which is reset only at set-up, at setup.go:\d+`
}

//hot:frame
func badResetByHelperOfInit(*game) {
	arena.MakeSlice[int](byHelper, 8, 8) // want `reset only at set-up`
}

//hot:frame
func badResetInLoopOfInit(*game) {
	arena.MakeSlice[int](inSetUpLoop, 8, 8) // want `reset only at set-up`
}

type level struct{ a *arena.Arena }

func newLevel() *level { return &level{small()} }

//hot:frame
func (l *level) step() {
	arena.MakeSlice[int](l.a, 8, 8) // want `reset only at set-up`
}

func badResetAfterWarmUp(*game) {
	l := newLevel()
	l.step()
	l.a.Reset()
	for range 8 {
		l.step()
	}
}

//hot:frame
func stepBeforeLoop() {
	arena.MakeSlice[int](beforeLoop, 1, 1) // want `reset only at set-up`
}

//hot:frame
func stepInLoop() {
	arena.MakeSlice[int](inFrameLoop, 8, 8)
	arena.MakeSlice[int](byHelperInLoop, 8, 8)
	arena.MakeSlice[int](byCallback, 8, 8)
}

func endFrame() { byHelperInLoop.Reset() }

var onFrameEnd = func() { byCallback.Reset() }

func init() {
	beforeLoop.Reset()
	for range 8 {
		stepBeforeLoop()
		stepInLoop()
		inFrameLoop.Reset()
		endFrame()
		onFrameEnd()
	}
}

var (
	byOnce, byStart = small(), small()
	once            sync.Once
)

//hot:frame
func badResetOnce(*game) {
	arena.MakeSlice[int](byOnce, 8, 8) // want `reset only at set-up`
}

//hot:frame
func badResetByStart(*game) {
	arena.MakeSlice[int](byStart, 8, 8) // want `reset only at set-up`
}

// Start returns the work of a frame.
func Start() func(*game) {
	once.Do(func() { byOnce.Reset() })
	byStart.Reset()
	return badResetByStart
}

var _ = Start()

var byLiteral = func() *arena.Arena {
	a := small()
	a.Reset()
	return a
}()

//hot:frame
func badResetByLiteralThatMakesIt(*game) {
	arena.MakeSlice[int](byLiteral, 8, 8) // want `reset only at set-up`
}

var byLiteralInFrame = func() *arena.Arena { return small() }()

//hot:frame
func goodResetByLiteralInFrame(*game) {
	func() { byLiteralInFrame.Reset() }()
	arena.MakeSlice[int](byLiteralInFrame, 8, 8)
}

var (
	byOnceValue, byOnceMethod, byOnceAndFrame = small(), lazy{small()}, small()
	onces                                     [3]sync.Once
)

type lazy struct{ a *arena.Arena }

func (l *lazy) prepare() { l.a.Reset() }

//hot:frame
func badResetPassedToOnce(*game) {
	onces[0].Do(byOnceValue.Reset)
	arena.MakeSlice[int](byOnceValue, 8, 8) // want `reset only at set-up`
}

//hot:frame
func badMethodPassedToOnce(*game) {
	onces[1].Do(byOnceMethod.prepare)
	arena.MakeSlice[int](byOnceMethod.a, 8, 8) // want `reset only at set-up`
}

//hot:frame
func goodResetByOnceAndFrame(*game) {
	reset := byOnceAndFrame.Reset
	onces[2].Do(reset)
	reset()
	arena.MakeSlice[int](byOnceAndFrame, 8, 8)
}

var _ = []func(*game){badResetPassedToOnce, badMethodPassedToOnce, goodResetByOnceAndFrame}
