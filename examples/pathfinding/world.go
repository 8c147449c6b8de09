// Package pathfinding is a crowd that finds its way round walls and is drawn with labels, written twice:
// [Heap] in the usual way, and [Arena] with a frame arena and a priority queue of fixed size.
//
// The two run the same algorithms on the same data structures. They differ only in where memory comes from.
package pathfinding

import (
	"math/rand/v2"

	"github.com/zeroalloc/zeroalloc/examples/vec"
)

const (
	width, height = 64, 48 // of the map, in cells
	cells         = width * height
	unitCount     = 256
	framesPerStep = 8
	plansPerFrame = 16 // units take turns, which keeps the work of a frame level
	viewRadius    = 16
)

// A cell is a place on the map: y*width + x.
type cell int16

func (c cell) x() int { return int(c) % width }
func (c cell) y() int { return int(c) / width }

// neighbours needs no bounds check for an open cell, because the map's border is all wall.
func (c cell) neighbours() [4]cell { return [4]cell{c - 1, c + 1, c - width, c + width} }

func (c cell) stepsTo(d cell) int { return abs(c.x()-d.x()) + abs(c.y()-d.y()) }

func abs(n int) int { return max(n, -n) }

// A terrain holds the cost of entering each cell.
type terrain []uint8

const wall, grass, mud = 0, 1, 3

// A unit walks to its goal. A search's memory dies with the search, so the unit copies out
// the few steps that it can take before its next turn to plan.
type unit struct {
	id       int
	at, goal cell
	route    [unitCount / plansPerFrame / framesPerStep]cell
	distance int // steps from at to goal, by the latest plan
}

func (u *unit) pos() vec.Vec { return vec.Vec{X: float64(u.at.x()), Y: float64(u.at.y())} }

// world is what lasts from frame to frame.
type world struct {
	terrain terrain
	units   [unitCount]unit
	camera  vec.Vec
	frame   int
	rng     *rand.Rand
	screen  screen
}

func newWorld(seed uint64) *world {
	w := &world{terrain: make(terrain, cells), rng: rand.New(rand.NewPCG(seed, 0))}
	ground := [...]uint8{wall, wall, mud, mud, grass, grass, grass, grass, grass, grass}
	for y := 1; y < height-1; y++ {
		for x := 1; x < width-1; x++ {
			w.terrain[y*width+x] = ground[w.rng.IntN(len(ground))]
		}
	}
	for i := range w.units {
		w.units[i] = unit{id: i, at: w.openCell(), goal: w.openCell()}
	}
	return w
}

func (w *world) openCell() cell {
	for {
		if c := cell(w.rng.IntN(cells)); w.terrain[c] != wall {
			return c
		}
	}
}

// advance moves the camera and the units, and returns those whose turn it is to plan.
func (w *world) advance() []unit {
	w.frame++
	w.camera = vec.Vec{X: width / 2, Y: height / 2}.Plus(vec.Polar(float64(w.frame)/100, 12))
	for i := w.frame % framesPerStep; i < unitCount; i += framesPerStep {
		if u := &w.units[i]; u.distance > 0 {
			u.at = u.route[0]
			copy(u.route[:], u.route[1:])
			u.distance--
		}
	}
	first := w.frame * plansPerFrame % unitCount
	planners := w.units[first : first+plansPerFrame]
	for i := range planners {
		if u := &planners[i]; u.distance == 0 { // arrived, or cut off from the goal
			u.goal = w.openCell()
		}
	}
	return planners
}

func (w *world) inView(u *unit) bool { return u.pos().Within(viewRadius, w.camera) }

// Checksum condenses everything that has been drawn.
func (w *world) Checksum() uint64 { return uint64(w.screen.sum) }
