// Package user calls into the runtime as a game might.
package user

import "runtime"

var sink any

// API calls what package runtime exports, some of which is inlined.
func API(pcs []uintptr, f *runtime.Func, frames *runtime.Frames, p *runtime.Pinner, n *int) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	runtime.AddCleanup(n, func(int) {}, 0).Stop()
	runtime.SetFinalizer(n, nil)
	runtime.KeepAlive(n)
	runtime.Breakpoint()
	runtime.GC()
	runtime.Gosched()
	runtime.LockOSThread()
	runtime.UnlockOSThread()
	runtime.SetDefaultGOMAXPROCS()
	runtime.SetBlockProfileRate(*n)
	runtime.SetCPUProfileRate(*n)
	runtime.SetCgoTraceback(*n, nil, nil, nil)
	sink = runtime.SetMutexProfileFraction(*n)
	sink = runtime.GOMAXPROCS(*n) + runtime.NumCPU() + runtime.NumGoroutine() + int(runtime.NumCgoCall())
	sink = runtime.Version() + runtime.GOROOT()

	sink, _, _, _ = runtime.Caller(*n)
	sink = runtime.Callers(*n, pcs)
	sink = runtime.CallersFrames(pcs)
	sink, _ = frames.Next()
	sink = runtime.FuncForPC(f.Entry()).Name()
	sink, _ = f.FileLine(pcs[0])
	sink = runtime.Stack(make([]byte, *n), false)
	p.Pin(n)
	p.Unpin()

	memory, stacks, blocks := make([]runtime.MemProfileRecord, *n), make([]runtime.StackRecord, *n), make([]runtime.BlockProfileRecord, *n)
	sink, _ = runtime.MemProfile(memory, false)
	sink, _ = runtime.GoroutineProfile(stacks)
	sink, _ = runtime.ThreadCreateProfile(stacks)
	sink, _ = runtime.BlockProfile(blocks)
	sink, _ = runtime.MutexProfile(blocks)
	sink = memory[0].InUseBytes() + memory[0].InUseObjects()
	sink = append(memory[0].Stack(), stacks[0].Stack()...)
	sink = runtime.StartTrace()
	sink = runtime.ReadTrace()
	runtime.StopTrace()
	runtime.Goexit()
}
