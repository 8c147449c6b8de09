package arena_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
)

func sizingOf(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPeaksAreSampledAtRewind(t *testing.T) {
	a := arena.NewArena(64, arena.WithSpill())
	arena.Reserve[string](a, 1)
	for range 2 {
		m := a.Mark()
		arena.MakeSlice[byte](a, 100, 100)
		arena.MakeSlice[string](a, 8, 8)
		a.Rewind(m)
	}
	a.Reset()
	want := arena.Stats{Frames: 1, Capacity: 64, P50: 100, P99: 100, P999: 100, Max: 100, Spills: 4}
	if got := a.Stats(); got != want {
		t.Errorf("Stats = %+v, want %+v", got, want)
	}
	wantText(t, sizingOf(t, a.WriteSizing), "NewArena(125, arena.WithSpill())", "Reserve[string](a, 10)")
}

func TestSizingCoversTheOpenFrameDefersAndRefusals(t *testing.T) {
	a := arena.NewArena(64, arena.WithDefers(100))
	arena.Reserve[node](a, 9)
	arena.MakeSlice[node](a, 4, 4)
	arena.New[particle](a)
	arena.TryNew[[100]byte](a)
	for range 80 {
		arena.Defer(a, func(*int) {}, nil)
	}
	wantText(t, sizingOf(t, a.WriteSizing), "frames: 0, spills: 0, refusals: 1", "Refused requests", "\nDefer ",
		"NewArena(40, arena.WithDefers(100))", "Reserve[arena_test.node](a, 5)")
}

func TestRotationSizingPoolsItsArenas(t *testing.T) {
	r := arena.NewRotation(3, 64)
	arena.ReserveEach[string](r, 20)
	for frame := 1; frame <= 8; frame++ {
		arena.MakeSlice[byte](r.Current(), 0, 8*frame)
		arena.MakeSlice[string](r.Current(), 0, 9-frame)
		r.Next()
	}
	wantText(t, sizingOf(t, r.WriteSizing), "frames: 6,", "NewRotation(3, 80)", "ReserveEach[string](r, 10)")
}

func TestWriteSizingReturnsTheWritersError(t *testing.T) {
	_, w := io.Pipe()
	w.Close()
	if err := arena.NewArena(0).WriteSizing(w); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("err = %v", err)
	}
}
