//go:build !linux && !darwin

package measure

import "time"

// Clock names the kind of time that this system can measure for a single frame.
const Clock = "wall"

var started = time.Now()

// ProcessTime returns wall time, for want of a fine enough CPU clock.
func ProcessTime() time.Duration { return time.Since(started) }

// ThreadTime is ProcessTime.
func ThreadTime() time.Duration { return ProcessTime() }
