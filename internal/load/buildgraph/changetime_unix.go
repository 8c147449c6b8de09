//go:build unix

package buildgraph

import (
	"time"

	"golang.org/x/sys/unix"
)

// changeTime returns when a file was last written or renamed. No program can set that time.
func changeTime(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
