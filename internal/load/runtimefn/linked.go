package runtimefn

// linkedRows holds what the runtime defines for other packages of the standard library, under their names
// or its own.
var linkedRows = []row{
	// Locks take a wait record, which the runtime recycles.
	{Free, "sync", `runtime_Semacquire runtime_SemacquireRWMutex runtime_SemacquireRWMutexR runtime_SemacquireWaitGroup
		runtime_Semrelease runtime_notifyListAdd runtime_notifyListCheck runtime_notifyListNotifyAll
		runtime_notifyListNotifyOne runtime_notifyListWait runtime_procPin runtime_procUnpin runtime_registerPoolCleanup`},
	{Free, "runtime", "randn"},
	{Aborts, "sync", "fatal throw"},
	{Free, "internal/sync", "runtime_SemacquireMutex runtime_Semrelease runtime_canSpin runtime_doSpin runtime_nanotime"},
	{Aborts, "internal/sync", "fatal throw"},
	{Free, "sync/atomic", "CompareAndSwapPointer StorePointer SwapPointer runtime_procPin runtime_procUnpin"},
	// The runtime defines these under -race. Otherwise they are assembly that calls nothing of its own.
	{Free, "sync/atomic", `LoadInt32 LoadInt64 LoadUint32 LoadUint64 LoadUintptr LoadPointer
		StoreInt32 StoreInt64 StoreUint32 StoreUint64 StoreUintptr SwapInt32 SwapInt64 SwapUint32 SwapUint64 SwapUintptr
		AddInt32 AddInt64 AddUint32 AddUint64 AddUintptr AndInt32 AndInt64 AndUint32 AndUint64 AndUintptr
		OrInt32 OrInt64 OrUint32 OrUint64 OrUintptr
		CompareAndSwapInt32 CompareAndSwapInt64 CompareAndSwapUint32 CompareAndSwapUint64 CompareAndSwapUintptr`},
	{Free, "internal/race", `Acquire Disable Enable Errors Read ReadObjectPC ReadPC ReadRange Release ReleaseMerge
		Write WriteObjectPC WritePC WriteRange`},
	{Free, "internal/runtime/atomic", "casPointer storePointer"},
	{Free, "internal/synctest", "IsInBubble Wait acquire associate disassociate isAssociated release"},
	{RunsGo, "internal/synctest", "Run inBubble"},
	{Allocates, "runtime", "newcoro"},
	{RunsGo, "runtime", "coroswitch"},

	// The timer of a sleeping goroutine is its wait record: made once, and kept until the goroutine ends.
	{Free, "time", "Sleep now runtimeIsBubbled runtimeNano runtimeNow stopTimer"},
	{Allocates, "time", "newTimer"},
	{ResetsTimer, "time", "resetTimer"},

	{MakeSlice, "internal/bytealg", "MakeNoZero"},
	{Allocates, "maps", "clone"},
	{Free, "internal/runtime/maps", "(*Iter).Elem (*Iter).Init (*Iter).Initialized (*Iter).Key (*Iter).Map (*Iter).Next"},
	{Free, "weak", "runtime_makeStrongFromWeak"},
	{Allocates, "weak", "runtime_registerWeakPointer"},

	{Free, "reflect", `adjustAIXGCDataForRuntime chancap chanclose chanlen chanrecv chansend0 ifaceE2I mapaccess
		mapaccess_faststr mapclear mapdelete mapdelete_faststr maplen memmove resolveNameOff resolveTextOff resolveTypeOff
		typedarrayclear typedmemclr typedmemclrpartial typedmemmove typedslicecopy typehash unsafeslice verifyNotInHeapPtr`},
	{Allocates, "reflect", "addReflectOff compiledTypelinks growslice makechan makemap rselect typelinks unsafe_New unsafe_NewArray"},
	{MapInsert, "reflect", "mapassign0 mapassign_faststr0"},
	{Free, "internal/reflectlite", "chanlen ifaceE2I maplen resolveNameOff resolveTypeOff typedmemmove"},
	{Allocates, "internal/reflectlite", "unsafe_New"},
	{Free, "runtime", "getStaticuint64s spillArgs unspillArgs"},
	{RunsGo, "runtime", "reflectcall"},

	{Free, "runtime", "entersyscall exitsyscall fcntl vgetrandom write"},
	{Aborts, "syscall", "Exit"},
	{Free, "syscall", `Getpagesize cgocaller runtime_AfterExec runtime_AfterFork runtime_AfterForkInChild runtime_BeforeExec
		runtime_BeforeFork runtime_doAllThreadsSyscall`},
	{Allocates, "syscall", "runtimeClearenv runtimeSetenv runtimeUnsetenv runtime_envs"},
	{Free, "internal/poll", `runtime_Semacquire runtime_Semrelease runtime_isPollServerDescriptor runtime_pollClose
		runtime_pollOpen runtime_pollReset runtime_pollServerInit runtime_pollSetDeadline runtime_pollUnblock
		runtime_pollWait runtime_pollWaitCanceled`},
	// The exit hooks that runtime_beforeExit runs are part of the exit.
	{Free, "os", "ignoreSIGSYS restoreSIGSYS runtime_beforeExit sigpipe"},
	{Allocates, "os", "runtime_args"},
	{Free, "os/signal", "signalWaitUntilIdle signal_ignore signal_ignored signal_recv"},
	{Allocates, "os/signal", "signal_disable signal_enable"},
	{Allocates, "plugin", "lastmoduleinit"},
	{RunsGo, "runtime", "doInit"},

	// Calls of the system's libraries. On Windows they can call back.
	{RunsC, "syscall", "syscalln"},
	{Free, "syscall", "rawsyscalln"},
	{Allocates, "syscall", "compileCallback"},
	{Free, "internal/syscall/windows", "GetSystemDirectory QueryPerformanceCounter QueryPerformanceFrequency"},
	{Allocates, "internal/syscall/unix", "gostring"},
	{Free, "internal/cpu", "sysctlbynameBytes sysctlbynameInt32"},
	{Free, "crypto/x509/internal/macos", "syscall"},
	{Free, "runtime/pprof", "mach_vm_region proc_regionfilename"},
	{Free, "syscall/js", "setEventHandler"},
	{Aborts, "internal/runtime/cgroup", "throw"},

	{Free, "crypto/internal/fips140deps/time", "monoTime"},
	{Free, "crypto/fips140", "isBypassed setBypass unsetBypass"},
	{Free, "crypto/internal/fips140", "getIndicator setIndicator"},
	{Free, "crypto/subtle", "setDITDisabled setDITEnabled"},
	{Aborts, "crypto/internal/fips140", "fatal"},
	{Aborts, "crypto/internal/sysrand", "fatal"},
	{Aborts, "crypto/rand", "fatal"},

	{Allocates, "internal/godebug", "registerMetric setNewIncNonDefault setUpdate"},
	{Allocates, "internal/coverage/cfile", "getCovCounterList"},
	{Free, "runtime/debug", `SetTraceback freeOSMemory modinfo readGCStats setGCPercent setMaxStack setMaxThreads
		setMemoryLimit setPanicOnFault`},
	{Allocates, "runtime/debug", "WriteHeapDump"},
	{Allocates, "runtime/metrics", "runtime_readMetrics"},
	{Free, "runtime/pprof", `runtime_FrameStartLine runtime_FrameSymbolName runtime_cyclesPerSecond runtime_getProfLabel
		runtime_setProfLabel runtime_goroutineleakcount`},
	{Allocates, "runtime/pprof", "readProfile runtime_expandFinalInlineFrame runtime_goroutineLeakGC"},
	{Free, "runtime/trace", "runtime_traceClockUnitsPerSecond userLog userRegion userTaskCreate userTaskEnd"},
	{Free, "runtime", "setCrashFD traceClockNow"},
	{Allocates, "runtime", "pprof_makeProfStack traceAdvance"},
	{RunsGo, "runtime", "pprof_memProfileInternal pprof_threadCreateInternal"},
}
