// Package arenausage defines an Analyzer that reports arenas that are not set up for their use.
//
// # Analyzer arenausage
//
// arenausage: report arenas that are never reset, and types that lack a Reserve
//
// Kind noreset is a //hot:frame function that takes memory from an arena that nothing resets or rewinds,
// or only set-up does. Such an arena fills up:
//
//	var scratch = arena.NewArena(1 << 20)
//
//	//hot:frame
//	func Update() {
//		draw(arena.MakeSlice[float32](scratch, 64, 64)) // noreset
//	}
//
// Call Reset at the start or the end of each frame.
//
// Kind noreserve is a type that holds pointers, taken from an arena that has no Reserve for exactly that
// type. The garbage collector must see those pointers, so the type needs storage of its own:
//
//	type Node struct{ Next *Node }
//
//	n := arena.New[Node](scratch) // noreserve
//
// Call arena.Reserve for the type where the arena is made, or pass arena.WithReserve. A library exports such
// an option for the types that only it can name.
//
// Both need every use of the arena in view. They stay silent about one that comes from, or goes to, an
// importer of the package; the command zeroalloc-lint, which sees the whole program, may report more.
package arenausage
