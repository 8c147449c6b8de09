package main

import (
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/examples/internal/prereq"
)

func TestOnlyTheHeapVersionIsCollected(t *testing.T) {
	prereq.Program(t, "node")
	const frames = 100
	comparisons, err := compareAll(t.Context(), options{frames: frames, levelMiB: 4, wasm: true}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if len(comparisons) != 4 {
		t.Fatalf("%d platforms, want 4", len(comparisons))
	}
	for _, c := range comparisons {
		if len(c.heap.FrameMillis) != frames || len(c.zero.FrameMillis) != frames {
			t.Errorf("%s: %d and %d frames were timed", c.platform, len(c.heap.FrameMillis), len(c.zero.FrameMillis))
		}
		if cost := c.heap.Cost; cost.Collections == 0 || cost.Bytes < frames*100_000 {
			t.Errorf("%s: the heap version cost only %+v", c.platform, cost)
		}
		// A few allocations start and end a run, which is fewer than one a frame.
		most := uint64(frames / 4)
		if strings.Contains(c.platform, "FuncOf") {
			most += 4 * frames // the callback's own
		}
		if cost := c.zero.Cost; cost.Collections != 0 || cost.Allocations > most {
			t.Errorf("%s: the zero-allocation version cost %+v", c.platform, cost)
		}
		if r := c.zero; r.LiveBytes < 3<<20 || r.PeakBytes < r.LiveBytes {
			t.Errorf("%s: %d B live and a peak of %d B, with a level of 4 MiB", c.platform, r.LiveBytes, r.PeakBytes)
		}
	}
}

func TestWritesTableAndGraph(t *testing.T) {
	graph := filepath.Join(t.TempDir(), "graph.png")
	var out strings.Builder
	if err := run(t.Context(), options{frames: 1, graph: graph}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(out.String(), "| native, "); rows != 6 {
		t.Errorf("%d rows, want 4 of times and 2 of ratios:\n%s", rows, &out)
	}
	file, err := os.Open(graph)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := png.Decode(file); err != nil {
		t.Error(err)
	}
}

func TestSummarize(t *testing.T) {
	millis := make([]float64, 1000)
	for i := range millis {
		millis[i] = float64(1000 - i)
	}
	if got, want := summarize(millis), (summary{500.5, 500, 990, 999, 1000}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBadOptions(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for want, opts := range map[string]options{
		"-frames":      {frames: 0, graph: "a.png"},
		"-live":        {frames: 1, levelMiB: -1, graph: "a.png"},
		".svg":         {frames: 1, graph: "a.txt"},
		"no folder":    {frames: 1, graph: "missing/a.png"},
		"install Node": {frames: 1, graph: "a.png", wasm: true},
	} {
		if err := opts.check(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want one with %q", opts, err, want)
		}
	}
}
