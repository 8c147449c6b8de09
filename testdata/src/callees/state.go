// Package callees holds direct calls: chains, recursion, other packages and promoted methods.
package callees

type node struct{ left, right *node }

var (
	kept *node
	n    = 4
	tree = &node{left: &node{}}
)
