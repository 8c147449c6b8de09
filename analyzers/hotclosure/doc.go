// Package hotclosure defines an Analyzer that reports closures that allocate under functions marked
// //hot:frame.
//
// # Analyzer hotclosure
//
// hotclosure: report closures, go and defer statements that allocate under //hot:frame functions
//
// All its findings have the kind closure. A func literal or method value costs nothing while it stays
// on the stack. It is allocated if it holds variables and outlives the call, and so are the variables
// that it shares with its function:
//
//	//hot:frame
//	func (w *World) Hit(e *Enemy) {
//		w.later = func() { e.Die() } // closure
//	}
//
// Store the data rather than a function, or make the function once, outside the frame.
//
// A go statement allocates; hand the work to goroutines that are already running. So does a defer in
// a loop:
//
//	for _, c := range w.chunks {
//		c.mu.Lock()
//		defer c.mu.Unlock() // closure
//	}
//
// Move the body of the loop into a function of its own.
package hotclosure
