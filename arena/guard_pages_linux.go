//go:build arenaguard || arenastrict || arenafault

package arena

import "syscall"

const adviceToFree = syscall.MADV_DONTNEED
