package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Most of what a check allocates is needed to its end, so a collection costs time and frees little.
const (
	firstCollection = 400 << 20 // the size of the heap up to which there is none
	memoryBudget    = 1390 << 20

	largeSource    = 10 << 20   // the user's, in bytes: the IR of more than that may fill the budget
	heapBudget     = 1300 << 20 // what the budget leaves for objects, if they are packed well
	manyProcessors = 16
)

// A pacer decides when the collector runs.
type pacer struct {
	mu      sync.Mutex
	isOn    bool
	isLarge bool
}

// paceCollector collects rarely while memory is plentiful, and often near the budget. It leaves the
// collector alone if the environment tunes it.
func paceCollector() *pacer {
	p := &pacer{isOn: os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == ""}
	if p.isOn {
		p.collected()
	}
	return p
}

func (p *pacer) collected() {
	p.expect(0)
	runtime.AddCleanup(new(*byte), (*pacer).collected, p)
}

// expect notes how much source may be loaded, and sets the size at which the next collection runs.
func (p *pacer) expect(sourceBytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isLarge = p.isLarge || sourceBytes > largeSource; !p.isOn {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	if !p.isLarge || live < firstCollection/4 {
		debug.SetMemoryLimit(max(min(firstCollection+2*live, memoryBudget), live+live/4))
		debug.SetGCPercent(-1)
		return
	}
	// Garbage leaves holes among the IR that nothing later fills, so there must never be much of it. A memory
	// limit would not do: it counts the holes as taken, and then collects without a pause.
	room := max((heapBudget-live)/2, live-heapBudget, live/14) // past the budget, time counts for more again
	debug.SetGCPercent(int(min(100*room/live, 100)))           // it may stay for two collections
	debug.SetMemoryLimit(math.MaxInt64)
	// Marking runs on every idle processor. With many it outruns the check, which then adds little meanwhile.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), manyProcessors))
	}
}
