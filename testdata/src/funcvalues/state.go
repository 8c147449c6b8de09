// Package funcvalues holds calls of func values. Most share one type, so only the flow tells them apart.
package funcvalues

var (
	kept *int
	n    = 1000
	zero int
)

func idle() {}

func count() { n++ }

func unrelated() { kept = new(int) }

var elsewhere = unrelated

//go:noinline
func call(f func()) { f() }
