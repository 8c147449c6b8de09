package runtimefn

// targetRows holds, by GOOS, the effects that take the place of those in the other rows.
var targetRows = map[string][]row{
	// A program that has nothing to do but wait for a timer returns to the JavaScript host. The runtime
	// allocates a record of the host's timeout, and another of the event that wakes it.
	"js": {
		{Allocates, "time", "Sleep"},
		{Allocates, "reflect", "chanrecv"},
		{AwaitsTimer, "runtime", "chanrecv1 chanrecv2 selectgo"},
	},
}
