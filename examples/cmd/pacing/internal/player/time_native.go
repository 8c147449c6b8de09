//go:build !js

package main

import (
	"runtime"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
	"github.com/zeroalloc/zeroalloc/examples/internal/measure"
)

func timeFrames(plan trial.Plan, update func()) trial.Result {
	now := measure.ProcessTime
	if plan.SpareCores {
		runtime.LockOSThread()
		now = measure.ThreadTime
	} else {
		runtime.GOMAXPROCS(1)
	}
	millis := make([]float64, plan.Frames)
	cost := measure.Of(func() {
		for i := range millis {
			start := now()
			update()
			millis[i] = (now() - start).Seconds() * 1000
		}
	})
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return trial.Result{FrameMillis: millis, Clock: measure.Clock, Cost: cost, PeakBytes: stats.Sys}
}
