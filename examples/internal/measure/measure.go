// Package measure counts what frames cost.
package measure

import (
	"runtime"
	"time"
)

// A Cost is what the whole process spent while some code ran.
type Cost struct {
	Time        time.Duration // by [ProcessTime]
	Allocations uint64
	Bytes       uint64
	Collections uint32
}

// Of returns the cost of calling f. It collects first, so that f is not charged for older garbage.
func Of(f func()) Cost {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := ProcessTime()
	f()
	elapsed := ProcessTime() - start
	runtime.ReadMemStats(&after)
	return Cost{
		Time:        elapsed,
		Allocations: after.Mallocs - before.Mallocs,
		Bytes:       after.TotalAlloc - before.TotalAlloc,
		Collections: after.NumGC - before.NumGC,
	}
}

// Frames returns the cost of calling frame n times.
func Frames(n int, frame func()) Cost {
	return Of(func() {
		for range n {
			frame()
		}
	})
}
