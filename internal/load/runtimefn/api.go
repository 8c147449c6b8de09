package runtimefn

// apiRows holds the exported API of package runtime, and what else code outside the standard library
// reaches there.
var apiRows = []row{
	{Aborts, "runtime", "Goexit CPUProfile"},
	// GC and GOMAXPROCS may start workers and processors, which are the runtime's own.
	{Free, "runtime", `Breakpoint Callers GC GOMAXPROCS GOROOT Gosched KeepAlive LockOSThread MemProfile NumCPU NumCgoCall
		NumGoroutine ReadMemStats SetBlockProfileRate SetCgoTraceback SetDefaultGOMAXPROCS SetMutexProfileFraction
		ThreadCreateProfile UnlockOSThread Version Race* ASan* MSan*
		Cleanup.Stop (*Cleanup).Stop (*Func).Entry (*Func).FileLine (*Pinner).Unpin (*StackRecord).Stack
		(*MemProfileRecord).InUseBytes (*MemProfileRecord).InUseObjects (*MemProfileRecord).Stack`},
	// FuncForPC allocates for an inlined function, and Name for a generic one.
	{Allocates, "runtime", `AddCleanup BlockProfile Caller CallersFrames FuncForPC GoroutineProfile MutexProfile ReadTrace
		SetCPUProfileRate SetFinalizer Stack StartTrace StopTrace (*Frames).Next (*Func).Name (*Pinner).Pin`},

	// What is left of those after inlining. Only Gosched leaves mcall.
	{Free, "runtime", "breakpoint callers gcount gogetenv mcall (*moduledata).textAddr (*moduledata).textOff"},

	// The errors that recover returns.
	{Allocates, "runtime", `(*TypeAssertionError).Error boundsError.Error (*boundsError).Error errorString.Error
		(*errorString).Error errorAddressString.Error (*errorAddressString).Error`},
	{Allocates, "internal/runtime/maps", "unhashableTypeError.Error (*unhashableTypeError).Error"},
	{Free, "runtime", `(*PanicNilError).Error plainError.Error (*plainError).Error synctestDeadlockError.Error
		(*synctestDeadlockError).Error errorAddressString.Addr (*errorAddressString).Addr
		(*PanicNilError).RuntimeError (*TypeAssertionError).RuntimeError`},

	// What libraries commonly reach with //go:linkname.
	{Free, "runtime", `cheaprand cheaprandn cputicks fastrand fastrand64 fastrandn getAuxv nanotime nanotime1 noescape
		osyield procPin procUnpin procyield`},
	{Allocates, "runtime", "newarray mapiterinit"},
	{Free, "runtime", "mapiternext"},
	{Allocates, "reflect", "mapiterinit"},
	{Free, "reflect", "mapiterelem mapiterkey mapiternext memclrNoHeapPointers"},
}
