// Package level stands for the rest of a game: a scene graph that is loaded once and stays alive.
// A collection must trace all of it, so its size sets what a frame's garbage costs.
package level

import (
	"strconv"
	"unsafe"
)

// A Node is an object of the level.
type Node struct {
	Name      string
	Parent    *Node
	Children  []*Node
	Transform [6]float64
}

// Load returns the root of a level that takes about the given number of MiB.
func Load(mebibytes int) *Node {
	const fanOut = 8
	const nodeBytes = int(unsafe.Sizeof(Node{})) + 16 + 8 // with its name, and its place in its parent's list
	nodes := []*Node{{Name: "root"}}
	for i := range mebibytes << 20 / nodeBytes {
		parent := nodes[i/fanOut]
		child := &Node{Name: "node " + strconv.Itoa(i), Parent: parent}
		parent.Children = append(parent.Children, child)
		nodes = append(nodes, child)
	}
	return nodes[0]
}
