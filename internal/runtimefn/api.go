package runtimefn

// apiRows holds the exported API of package runtime, and what is left of it after inlining.
var apiRows = []row{
	{Aborts, "runtime", "Goexit"},
	{Free, "runtime", `Breakpoint Callers GC GOMAXPROCS Gosched KeepAlive LockOSThread NumCPU NumCgoCall NumGoroutine
		ReadMemStats SetBlockProfileRate SetMutexProfileFraction UnlockOSThread Cleanup.Stop (*Func).Name`},
	{Allocates, "runtime", `AddCleanup Caller CallersFrames FuncForPC SetFinalizer SetCPUProfileRate Stack StartTrace ReadTrace
		BlockProfile MemProfile MutexProfile ThreadCreateProfile (*Frames).Next`},
	{Free, "runtime", "callers gogetenv mcall"},
}
