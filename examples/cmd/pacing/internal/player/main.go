// Player times one version of a game in a process of its own, for the pacing command.
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"

	"github.com/zeroalloc/zeroalloc/examples/cmd/pacing/internal/trial"
	"github.com/zeroalloc/zeroalloc/examples/flock"
	"github.com/zeroalloc/zeroalloc/examples/internal/level"
	"github.com/zeroalloc/zeroalloc/examples/particles"
	"github.com/zeroalloc/zeroalloc/examples/pathfinding"
)

// Enough for the sky to fill, the flock to settle, and a wasm engine to optimize the code.
const warmUpFrames = 300

// A game is all three examples at once, each in its heaviest scene.
type game struct {
	sparks interface {
		Update()
		Live() []*particles.Particle
	}
	crowd interface {
		Update()
		Checksum() uint64
	}
	birds *flock.Show
}

func newGame(zeroAlloc bool) game {
	sky, roost := particles.Heavy(), flock.Stress()
	if zeroAlloc {
		return game{particles.NewPooled(sky, sky.MostAlive()), pathfinding.NewArena(42), flock.NewShow(roost, flock.NewFixed(roost))}
	}
	return game{particles.NewHeap(sky), pathfinding.NewHeap(42), flock.NewShow(roost, flock.NewHeap(roost))}
}

func (g game) update() {
	g.sparks.Update()
	g.crowd.Update()
	g.birds.Update()
}

func (g game) checksum() uint64 {
	return particles.Checksum(g.sparks.Live()) ^ g.crowd.Checksum() ^ g.birds.Checksum()
}

func main() {
	var plan trial.Plan
	if len(os.Args) != 2 || json.Unmarshal([]byte(os.Args[1]), &plan) != nil {
		log.Fatal("the player takes a plan in JSON; run it through the pacing command")
	}
	scenery := level.Load(plan.LevelMiB)
	g := newGame(plan.ZeroAlloc)
	warmUp := plan
	warmUp.Frames = warmUpFrames
	timeFrames(warmUp, g.update)
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)

	result := timeFrames(plan, g.update)
	result.LiveBytes, result.Checksum = stats.HeapAlloc, g.checksum()
	runtime.KeepAlive(scenery)
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
