// Package interfaces holds calls of interface methods. Each case has an interface of its own.
package interfaces

var (
	kept *int
	n    = 1000
	turn int
)
