package bench

import (
	"os"
	"syscall"
)

func peakOf(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10
}
