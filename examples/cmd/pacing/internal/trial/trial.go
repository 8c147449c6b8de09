// Package trial is what the pacing command and its player say to each other, as JSON.
package trial

import "github.com/zeroalloc/zeroalloc/examples/internal/measure"

// A Plan is the player's one argument.
type Plan struct {
	ZeroAlloc bool
	Frames    int
	LevelMiB  int

	// Natively, let the collector use other cores, and time only the game's thread.
	SpareCores bool
	// On wasm, enter each frame through js.FuncOf, and not go:wasmexport.
	FuncOf bool
}

// A Result is the player's output.
type Result struct {
	FrameMillis []float64
	Clock       string
	Cost        measure.Cost
	LiveBytes   uint64 // on the heap before the first timed frame
	PeakBytes   uint64 // mapped by the runtime, or on wasm the linear memory
	Checksum    uint64
}
