package pathfinding

import (
	"os"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena/arenatest"
)

func TestVersionsAgree(t *testing.T) {
	seeds := map[uint64]uint64{}
	for seed := range uint64(3) {
		heap, zero := NewHeap(seed), NewArena(seed)
		for frame := range 200 {
			heap.Update()
			zero.Update()
			if heap.Checksum() != zero.Checksum() || heap.units != zero.units {
				t.Fatalf("seed %d: the versions differ in frame %d", seed, frame)
			}
		}
		seeds[heap.Checksum()] = seed
	}
	if len(seeds) != 3 {
		t.Errorf("3 seeds gave %d checksums", len(seeds))
	}
}

func TestReservationIsWhatSizingAdvises(t *testing.T) {
	g := NewArena(42)
	arenatest.NoAllocs(t, 3600, g.Update)

	var sizing strings.Builder
	if err := g.WriteSizing(&sizing); err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("arena.go")
	if err != nil {
		t.Fatal(err)
	}
	_, advice, ok := strings.Cut(strings.ReplaceAll(sizing.String(), "pathfinding.", ""), "a := ")
	if !ok {
		t.Fatalf("no advice in:\n%s", &sizing)
	}
	for line := range strings.Lines(advice) {
		if !strings.Contains(string(source), strings.TrimSpace(line)) {
			t.Errorf("NewArena lacks %s", line)
		}
	}
}

func TestPlan(t *testing.T) {
	for _, test := range []struct {
		name     string
		rows     []string
		distance int
	}{
		{"straight", []string{"U...G"}, 4},
		{"round a wall", []string{"U#G", ".#.", "..."}, 6},
		{"round deep mud", []string{"U~~G", "...."}, 5},
		{"through mud when that is cheaper", []string{"U~G", ".#.", "..."}, 2},
		{"cut off", []string{"U.#.G"}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewArena(0)
			clear(g.terrain)
			var u unit
			for y, row := range test.rows {
				for x, symbol := range row {
					c := cell((y+1)*width + x + 1)
					g.terrain[c] = map[rune]uint8{'#': wall, '~': mud, '.': grass, 'U': grass, 'G': grass}[symbol]
					switch symbol {
					case 'U':
						u.at = c
					case 'G':
						u.goal = c
					}
				}
			}
			g.plan(&u)
			if u.distance != test.distance {
				t.Errorf("distance = %d, want %d", u.distance, test.distance)
			}
			if used := g.scratch.Stats().Used; used != 0 {
				t.Errorf("the search left %d B in use", used)
			}
		})
	}
}

func TestUnitsWalkOpenGroundAndArrive(t *testing.T) {
	g := NewArena(42)
	arrivals := 0
	for range 600 {
		before := g.units
		g.Update()
		for i, u := range g.units {
			if g.terrain[u.at] == wall || u.at.stepsTo(before[i].at) > 1 {
				t.Fatalf("unit %d went from cell %d to %d", i, before[i].at, u.at)
			}
			if u.at != before[i].at && u.at == before[i].goal {
				arrivals++
			}
		}
	}
	if arrivals < unitCount {
		t.Errorf("%d arrivals, want at least %d", arrivals, unitCount)
	}
}
