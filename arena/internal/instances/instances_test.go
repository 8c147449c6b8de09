package instances_test

import (
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"github.com/zeroalloc/zeroalloc/arena/internal/instances"
)

func TestTenThousandFramesAllocateNothing(t *testing.T) {
	checkFrames(t, 10_000, (*instances.World).Frame)
}

func TestFloatsAndKeysAllocateNothing(t *testing.T) {
	checkFrames(t, 100, (*instances.World).FloatsAndKeysFrame)
}

func TestHugeTypesAllocateNothing(t *testing.T) {
	checkFrames(t, 20, (*instances.World).HugeFrame)
}

func checkFrames(t *testing.T, frames int, frame func(*instances.World) int) {
	if arena.Guarded {
		t.Skip("the guards allocate")
	}
	// From another world, so that the very first frame of w is counted.
	other, w := instances.NewWorld(), instances.NewWorld()
	defer other.Close()
	defer w.Close()
	want := frame(other)
	different := 0
	arenatest.NoAllocs(t, frames, func() {
		if frame(w) != want {
			different++
		}
	})
	if different > 0 {
		t.Errorf("%d frames gave another result than the first", different)
	}
}
