package runtimefn

// exceptionRows holds the functions outside the runtime at which the walk stops all the same. Each needs
// a reason here, and a test that measures it.
var exceptionRows = []row{
	// A pool allocates when it misses, and to rebuild its lists after a collection. Its body would show
	// those lists as ordinary allocations, which a steady state does not make.
	{PoolMiss, "sync", "(*Pool).Get (*Pool).Put"},

	// Only errors.As calls this. It would allocate to copy a source that has an address, or for a target that
	// is neither an interface nor of the source's type, and errors.As passes neither.
	{Free, "internal/reflectlite", "Value.Set"},
}
