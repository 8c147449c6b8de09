package runtimefn

// rows is the table. A name that ends in a star stands for a family within package runtime.
var rows = []struct {
	effect Effect
	pkg    string
	names  string
}{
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
	{PoolMiss, "sync", "(*Pool).Get (*Pool).Put"},
	{RunsDefers, "runtime", "deferprocStack deferreturn"},
	{RunsC, "runtime", "cgocall"},
	{RunsGo, "runtime", "coroswitch"},

	{Aborts, "runtime", "gopanic goPanic* panic* throw throwinit fatal Goexit block sigpanic"},

	{Free, "runtime", `morestack* gcWriteBarrier* wbMove wbZero duff* mem* typedmem* typedslicecopy cmpstring
		efaceeq ifaceeq strequal interequal nilinterequal f32equal f64equal c64equal c128equal
		strhash interhash nilinterhash f32hash f64hash c64hash c128hash typehash
		mapaccess* mapdelete* mapclear mapIterStart mapIterNext rand rand32
		chansend1 chanrecv1 chanrecv2 selectnbsend selectnbrecv selectgo selectsetpc closechan chanlen chancap
		assertE2I assertE2I2 typeAssert interfaceSwitch gorecover decoderune countrunes slicebytetostringtmp
		complex128div print* goschedguarded race* asan* msan* checkptr* unsafeslicecheckptr unsafestringcheckptr`},
}
