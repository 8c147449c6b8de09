package arenatest

import (
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/frameprofile"
)

// Profile calls frame warmUp times and then frames times more, and writes every
// allocation of those last calls to path, for zeroalloc-lint -profile. It fails t
// only if the profile cannot be written.
//
// What other goroutines allocate meanwhile is recorded too, so do not use it in
// parallel tests. The guards of package arena allocate, so under a guard tag
// Profile runs the frames and then skips the test.
func Profile(t testing.TB, path string, warmUp, frames int, frame func()) {
	t.Helper()
	if arena.Guarded {
		runFrames(warmUp+frames, frame)
		t.Skip("arenatest: allocations cannot be counted under a guard tag")
		return
	}
	if err := frameprofile.Record(path, warmUp, frames, frame); err != nil {
		t.Fatal(err)
	}
}
