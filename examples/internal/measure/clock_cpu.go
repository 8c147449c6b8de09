//go:build linux || darwin

package measure

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock names the kind of time that this system can measure for a single frame.
const Clock = "CPU"

// ProcessTime returns the CPU time of all threads, the collector's included.
func ProcessTime() time.Duration { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

// ThreadTime returns the CPU time of this thread. Lock the goroutine to it first.
func ThreadTime() time.Duration { return read(unix.CLOCK_THREAD_CPUTIME_ID) }

func read(clock int32) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(clock, &now); err != nil {
		panic(err)
	}
	return time.Duration(now.Nano())
}
