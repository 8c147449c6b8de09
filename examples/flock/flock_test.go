package flock

import (
	"math"
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

func TestVersionsAgree(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			heap, fixed := NewShow(scene, NewHeap(scene)), NewShow(scene, NewFixed(scene))
			workers := NewParallel(scene, 3)
			defer workers.Close()
			parallel := NewShow(scene, workers)
			previous := fixed.Checksum()
			for frame := range 3 * roundFrames {
				heap.Update()
				fixed.Update()
				parallel.Update()
				if heap.Checksum() != fixed.Checksum() || heap.Checksum() != parallel.Checksum() {
					t.Fatalf("the versions differ in frame %d", frame)
				}
			}
			if fixed.Checksum() == previous {
				t.Error("the checksum never changed")
			}
		})
	}
}

func TestNoAllocations(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			arenatest.NoAllocs(t, 3600, NewShow(scene, NewFixed(scene)).Update)
			workers := NewParallel(scene, 3)
			defer workers.Close()
			arenatest.NoAllocs(t, roundFrames, NewShow(scene, workers).Update)
		})
	}
}

// Zero allocations would prove little if a scene did not do what its name says.
func TestScenesLiveUpToTheirNames(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			f := NewFixed(scene)
			show := NewShow(scene, f)
			var most [eventKinds]int // in one frame
			for range 2 * roundFrames {
				before := show.Events
				show.Update()
				for kind := range most {
					most[kind] = max(most[kind], show.Events[kind]-before[kind])
				}
				checkPerchedBirds(t, f)
			}
			ok := map[string]bool{
				"free flight":           show.Events == [eventKinds]int{},
				"simultaneous approach": most[Claimed] == scene.Birds,
				"mass take-off":         most[TookOff] == scene.Birds,
				"stress":                slices.Min(show.Events[:]) >= scene.Birds && f.Saturated() > 0,
			}[scene.Name]
			if !ok {
				t.Errorf("events %v, at most %v in a frame; %d saturated queries", show.Events, most, f.Saturated())
			}
		})
	}
}

func checkPerchedBirds(t *testing.T, f *Fixed) {
	t.Helper()
	taken := map[int]bool{}
	for _, b := range f.birds {
		if b.state != perched {
			continue
		}
		if taken[b.perch] || b.pos != f.perches[b.perch] {
			t.Fatalf("frame %d: bird %d shares perch %d, or is not on it", f.frame, b.id, b.perch)
		}
		taken[b.perch] = true
	}
}

func TestCloserBirdOutbids(t *testing.T) {
	f := NewFixed(Scene{Birds: 2, Perches: 1})
	f.birds[0].pos = f.perches[0].Plus(vec.Vec{X: 100})
	f.birds[1].pos = f.perches[0].Plus(vec.Vec{X: 10})
	f.Send(Command{Kind: Roost})
	var got []Event
	for range 200 {
		f.Update()
		for e, ok := f.Poll(); ok; e, ok = f.Poll() {
			got = append(got, e)
		}
	}
	want := []Event{{Claimed, 0, 0}, {Claimed, 1, 0}, {GaveUp, 0, 0}, {Landed, 1, 0}}
	if !slices.Equal(got, want) {
		t.Errorf("events = %v, want %v", got, want)
	}
}

func TestGuardsFindNothing(t *testing.T) {
	if !arena.Guarded {
		t.Skip("needs -tags arenaguard")
	}
	f := NewParallel(Stress(), 2)
	defer f.Close()
	show := NewShow(Stress(), f)
	if err := arena.Check(func() {
		for range 20 {
			show.Update()
		}
	}); err != nil {
		t.Error(err)
	}
}

func TestFullQueueRefusesCommands(t *testing.T) {
	f := NewFixed(Scene{})
	for i := range maxCommands + 1 {
		if got, want := f.Send(Command{}), i < maxCommands; got != want {
			t.Errorf("Send number %d = %v", i, got)
		}
	}
}

func TestSpatialHashMatchesBruteForce(t *testing.T) {
	w := newWorld(Scene{Perches: 200})
	h := newSpatialHash(len(w.perches), perchRadius)
	for id := range w.perches {
		w.perches[id].AddScaled(w.size, -0.5) // into negative squares too
		h.insert(id, w.perches[id])
	}
	for _, pos := range w.perches {
		var want []int
		for id, other := range w.perches {
			if other.Within(perchRadius, pos) {
				want = append(want, id)
			}
		}
		got, saturated := h.near(pos, make([]int, len(want)))
		if slices.Sort(got); saturated || !slices.Equal(got, want) {
			t.Fatalf("near(%v) = %v, %v; want %v, false", pos, got, saturated, want)
		}
		if got, saturated := h.near(pos, make([]int, len(want)-1)); !saturated || len(got) != len(want)-1 {
			t.Fatalf("near(%v) with one place too few = %v, %v", pos, got, saturated)
		}
	}
}

func TestApproachHasSteadySpeed(t *testing.T) {
	var path approach
	perch := vec.Vec{X: 100, Y: 40}
	path.lay(vec.Vec{}, vec.Vec{Y: -maxSpeed}, perch)
	for d := 1.0; d < path.length(); d++ {
		if step := path.at(d).Minus(path.at(d - 1)).Len(); math.Abs(step-1) > 0.1 {
			t.Errorf("the step to distance %v is %.2f long", d, step)
		}
	}
	if end := path.at(path.length() + 1); end != perch {
		t.Errorf("the approach ends at %v, want %v", end, perch)
	}
}
