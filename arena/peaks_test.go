package arena

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPercentilesAgainstSortedPeaks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.UintptrMax(maxBytes), 1, 300).Draw(t, "peaks")
		var p peaks
		for _, v := range values {
			p.observe(v)
			p.observe(v / 2)
			p.endFrame()
		}
		slices.Sort(values)
		for _, perMille := range []int{500, 990, 999} {
			exact := values[(len(values)*perMille+999)/1000-1]
			got, over := p.percentile(uint64(perMille))
			if got < exact || got > exact+exact/32 {
				t.Fatalf("percentile %d‰ = %d, want %d or up to 1/32 more", perMille, got, exact)
			}
			if within, _ := slices.BinarySearch(values, got+1); int(over) != len(values)-within {
				t.Fatalf("%d frames over %d, want %d", over, got, len(values)-within)
			}
		}
	})
}

func TestSourceName(t *testing.T) {
	for name, want := range map[string]string{
		"main.Node":                          "Node",
		"[]*domain.Node":                     "[]*domain.Node",
		"main.Pair[example.com/a/b.C,int]":   "Pair[b.C,int]",
		"map[string]struct { p *main.Node }": "map[string]struct { p *Node }",
	} {
		if got := sourceName(name); got != want {
			t.Errorf("sourceName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestWrongTypeLayoutIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a string passed for a type without pointers")
		}
	}()
	verifyLayout[string](0)
}
