package main

import (
	"syscall/js"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
	"github.com/zeroalloc/zeroalloc/examples/internal/measure"
)

// An export has no receiver, so it finds its work here.
var onFrame func()

//go:wasmexport frame
func Frame() { onFrame() }

// timeFrames leaves the clock to JavaScript, because the collector can run between
// the end of a Go callback and the return to its caller.
func timeFrames(plan trial.Plan, update func()) trial.Result {
	onFrame = update
	callback := js.Null()
	if plan.FuncOf {
		callback = js.FuncOf(func(js.Value, []js.Value) any { update(); return nil }).Value
	}
	finished := make(chan []js.Value, 1)
	done := js.FuncOf(func(_ js.Value, args []js.Value) any { finished <- args; return nil })

	var reply []js.Value
	cost := measure.Of(func() {
		js.Global().Call("timeFrames", plan.Frames, callback, done)
		reply = <-finished
	})
	millis := make([]float64, plan.Frames)
	for i := range millis {
		millis[i] = reply[0].Index(i).Float()
	}
	return trial.Result{FrameMillis: millis, Clock: "wall", Cost: cost, PeakBytes: uint64(reply[1].Float())}
}
