//go:build arenaguard || arenastrict || arenafault

package arena

import "syscall"

// Here MADV_DONTNEED frees nothing. This is the advice that Go's runtime gives.
const adviceToFree = syscall.MADV_FREE_REUSABLE
