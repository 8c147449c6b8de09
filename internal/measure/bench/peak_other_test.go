//go:build !linux

package bench

import "os"

func peakOf(*os.ProcessState) int64 { return 0 }
