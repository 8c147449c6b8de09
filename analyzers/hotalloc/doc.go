// Package hotalloc defines an Analyzer that reports heap allocations under functions marked //hot:frame.
//
// # Analyzer hotalloc
//
// hotalloc: report heap allocations under //hot:frame functions
//
// A marked function, and all that it can call, must not allocate. The analyzer reads the compiled code,
// so a value that the compiler keeps on the stack is not reported. A branch that ends in a panic is not
// counted. Func literals, go and defer are left to hotclosure.
//
// Kind heap is new, make, a literal, or a variable that moves to the heap:
//
//	//hot:frame
//	func (w *World) Spawn() {
//		w.last = &Particle{} // heap: the particle outlives the call
//	}
//
// Keep such values in a slice or pool that is made once, or take them from an arena.
//
// Kind box is a conversion to an interface that copies the value to the heap:
//
//	w.event = Hit{X: x, Y: y} // box: event is an interface
//
// Kind string is a concatenation, or a conversion between string and []byte:
//
//	w.label = "score: " + digits // string
//
// Append to a []byte that is kept between frames instead.
//
// Kind growth is an append that is not proved to fit, a map insert, or a miss of a sync.Pool:
//
//	w.hits = append(w.hits, hit) // growth
//
// If it is enough that the storage stops growing after some frames, mark the function
// "//hot:frame steady".
//
// Kind unknown is a call whose target or body cannot be determined. An importer may supply any value of
// an exported interface or func type, so a call through one is unknown unless it is under a contract:
//
//	type System interface {
//		//hot:frame
//		Update() // every implementation is checked where it becomes a System
//	}
//
// To accept a finding, give its kind and a reason:
//
//	w.log = append(w.log, e) //hot:allow growth -- only while recording a replay
package hotalloc
