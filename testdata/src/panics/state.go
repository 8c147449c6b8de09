// Package panics holds branches that end in a panic or an exit, and those that only seem to.
package panics

var (
	kept     *int
	message  string
	n        = 1000
	negative = -1000
	turns    int
)
