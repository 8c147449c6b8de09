package particles

import (
	"testing"

	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"github.com/zeroalloc/zeroalloc/examples/internal/measure"
)

func TestScenes(t *testing.T) {
	for _, test := range []struct {
		name            string
		scene           Scene
		frames, objects int
	}{
		{"heavy", Heavy(), 3600, 36_000},
		{"light", Light(), 600, 80},
	} {
		t.Run(test.name+"/versions agree", func(t *testing.T) {
			heap, pooled := NewHeap(test.scene), NewPooled(test.scene, test.scene.MostAlive())
			mostSurvivors := 0
			for frame := range test.frames {
				heap.Update()
				pooled.Update()
				if Checksum(heap.Live()) != Checksum(pooled.Live()) {
					t.Fatalf("the versions differ in frame %d", frame)
				}
				mostSurvivors = max(mostSurvivors, len(heap.Live()))
			}
			if objects, _ := heap.Created(); objects != test.objects {
				t.Errorf("the heap made %d particles, want %d", objects, test.objects)
			}
			// The peak comes after a burst and before that frame's deaths.
			if peak, _ := pooled.Created(); peak < mostSurvivors || peak > mostSurvivors+test.scene.Count {
				t.Errorf("the pool used %d particles for at most %d survivors", peak, mostSurvivors)
			}
		})
		t.Run(test.name+"/heap counts truly", func(t *testing.T) {
			heap := NewHeap(test.scene)
			got := int(measure.Frames(test.frames, heap.Update).Allocations)
			objects, slices := heap.Created()
			const runtimesOwn = 100
			if want := objects + slices; got < want || got > want+runtimesOwn {
				t.Errorf("%d allocations for %d objects and %d slices", got, objects, slices)
			}
		})
		t.Run(test.name+"/no allocations", func(t *testing.T) {
			arenatest.NoAllocs(t, test.frames, NewPooled(test.scene, test.scene.MostAlive()).Update)
		})
	}
}

func TestFullPoolDropsSparks(t *testing.T) {
	pooled := NewPooled(Heavy(), 100)
	arenatest.NoAllocs(t, 30, pooled.Update)
	if got := len(pooled.Live()); got != 100 {
		t.Errorf("%d particles are alive, want 100", got)
	}
	if got := pooled.Dropped(); got != 5*60-100 {
		t.Errorf("%d sparks were dropped, want all but 100 of five bursts", got)
	}
}

func TestSeedChangesChecksum(t *testing.T) {
	a, b := NewHeap(Scene{Count: 8, Every: 1, Seed: 1}), NewHeap(Scene{Count: 8, Every: 1, Seed: 2})
	a.Update()
	b.Update()
	if Checksum(a.Live()) == Checksum(b.Live()) {
		t.Error("two seeds gave one checksum")
	}
}
