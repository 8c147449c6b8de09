package runtimefn

// A row gives one effect to some functions of a package. A name that ends in a star stands for a family
// within package runtime.
type row struct {
	effect Effect
	pkg    string
	names  string
}

// compilerRows holds what the compiler, the assembler and cgo call on behalf of ordinary code.
var compilerRows = []row{
	{NewObject, "runtime", "newobject mallocgc*"},
	{Box, "runtime", "convT*"},
	{MakeSlice, "runtime", "makeslice*"},
	{GrowSlice, "runtime", "growslice*"},
	{MoveSlice, "runtime", "moveSlice*"},
	{MakeMap, "runtime", "makemap*"},
	{MapInsert, "runtime", "mapassign*"},
	{MakeChan, "runtime", "makechan*"},
	{Concat, "runtime", "concatstring* concatbyte*"},
	{ConvertString, "runtime", "slicebytetostring slicerunetostring stringtoslicebyte stringtoslicerune intstring"},
	{Go, "runtime", "newproc"},
	{DeferOnHeap, "runtime", "deferproc deferprocat deferrangefunc"},
	{RunsDefers, "runtime", "deferprocStack deferreturn"},
	{Allocates, "runtime", "addCovMeta"},

	// No family "panic*": panicCheck1 and others return.
	{Aborts, "runtime", `gopanic goPanic* panicBounds panicExtend panicSimdImm panicdivide panicdottypeE panicdottypeI
		panicmakeslicecap panicmakeslicelen panicnildottype panicoverflow panicrangestate panicshift
		panicunsafeslicelen panicunsafeslicenilptr panicunsafestringlen panicunsafestringnilptr panicwrap
		notInitialized sigpanic throw throwinit fatal block`},

	// Stacks and memory.
	{Free, "runtime", `morestack* gcWriteBarrier* wbMove wbZero duffcopy duffzero memmove memclrHasPointers
		memclrNoHeapPointers typedmemclr typedmemmove typedslicecopy slicecopy goschedguarded gorecover`},
	// Comparison and hashing.
	{Free, "runtime", `memequal* cmpstring strmin strmax efaceeq ifaceeq strequal interequal nilinterequal f32equal f64equal c64equal
		c128equal memhash* strhash interhash nilinterhash f32hash f64hash c64hash c128hash typehash`},
	// A map neither shrinks nor moves when it is read, ranged over, deleted from or cleared.
	{Free, "runtime", "mapaccess* mapdelete* mapclear mapIterStart mapIterNext rand rand32"},
	// Blocking takes a wait record, which the runtime recycles.
	{Free, "runtime", "chansend1 chanrecv1 chanrecv2 selectnbsend selectnbrecv selectgo selectsetpc closechan chanlen chancap"},
	// These fill the runtime's caches of method tables.
	{Free, "runtime", "assertE2I assertE2I2 typeAssert interfaceSwitch"},
	{Free, "runtime", "decoderune countrunes slicebytetostringtmp"},
	{Free, "runtime", `printbool printcomplex64 printcomplex128 printeface printfloat32 printfloat64 printhex printiface
		printint printlock printnl printpointer printquoted printslice printsp printstring printuint printuintptr printunlock`},
	// Arithmetic that a target lacks.
	{Free, "runtime", `complex128div float64toint64 float64touint32 float64touint64 int64div int64mod int64tofloat32
		int64tofloat64 uint32tofloat64 uint64div uint64mod uint64tofloat32 uint64tofloat64
		fadd32 fadd64 fmul32 fmul64 fdiv32 fdiv64 feq32 feq64 fgt32 fgt64 fge32 fge64 fmin32 fmin64 fmax32 fmax64
		f32to64 f64to32 f32toint32 f32toint64 f32touint64 f64toint32 f64toint64 f64touint64
		fint32to32 fint32to64 fint64to32 fint64to64 fuint64to32 fuint64to64 wasmDiv wasmTruncS wasmTruncU`},
	// Position-independent code on 386 finds its own address.
	{Free, "__x86.get_pc_thunk", "ax bx cx dx bp si di"},
	// An indirect call under -spectre=ret.
	{RunsGo, "runtime", "retpoline*"},
	// Instrumentation.
	{Free, "runtime", `racefuncenter racefuncexit raceread racereadrange racewrite racewriterange
		asanread asanwrite asanregisterglobals msanread msanwrite msanmove msanmalloc msanfree libfuzzer*
		checkptrAlignment checkptrArithmetic unsafeslicecheckptr unsafestringcheckptr`},

	// The stubs that cgo writes.
	{RunsC, "runtime", "cgocall"},
	{RunsGo, "runtime", "cgocallback"},
	{Allocates, "runtime", "gobytes gostring gostringn"},
	{Aborts, "runtime", "_cgo_panic_internal"},
	{Free, "runtime", "cgoCheckMemmove cgoCheckPtrWrite cgoCheckPointer cgoCheckResult cgoKeepAlive cgoNoCallback cgoUse"},
}
