package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what a check allocates is needed to its end, so a collection costs time and frees little.
const (
	firstCollection = 400 << 20 // the size of the heap up to which there is none
	memoryBudget    = 1390 << 20
)

// paceCollector collects rarely while memory is plentiful, and often near the budget. It leaves the
// collector alone if the environment tunes it.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		limitHeap(struct{}{})
	}
}

// limitHeap sets the size at which the next collection runs, and is called again after it.
func limitHeap(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(min(firstCollection+2*live, memoryBudget), live+live/4))
	runtime.AddCleanup(new(*byte), limitHeap, struct{}{})
}
