package flock

import (
	"maps"
	"slices"

	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// Heap is the flock in the usual way: maps, pointers, closures, and slices that grow.
type Heap struct {
	world
	leases     map[int]*lease    // by perch
	approaches map[int]*approach // by bird
	perchGrid  *grid
	commands   []func()
	events     []Event
}

func NewHeap(scene Scene) *Heap {
	h := &Heap{
		world:      newWorld(scene),
		leases:     map[int]*lease{},
		approaches: map[int]*approach{},
		perchGrid:  newGrid(perchRadius),
	}
	for i, pos := range h.perches {
		h.perchGrid.insert(i, pos)
	}
	return h
}

// Send queues a command for the next Update. The queue is never full.
func (h *Heap) Send(c Command) bool {
	h.commands = append(h.commands, func() {
		h.obey(c)
		maps.DeleteFunc(h.leases, func(perch int, _ *lease) bool { return h.clears(c, perch) })
	})
	return true
}

// Poll returns the oldest event.
func (h *Heap) Poll() (Event, bool) {
	if len(h.events) == 0 {
		return Event{}, false
	}
	e := h.events[0]
	h.events = h.events[1:]
	return e, true
}

// Update plays one frame.
func (h *Heap) Update() {
	h.frame++
	for _, run := range h.commands {
		run()
	}
	h.commands = nil
	maps.DeleteFunc(h.leases, func(_ int, l *lease) bool { return l.expires <= h.frame })

	birdGrid := newGrid(sightRadius)
	for i := range h.birds {
		birdGrid.insert(i, h.birds[i].pos)
	}
	for i := range h.birds {
		h.move(&h.birds[i], birdGrid)
	}
}

func (h *Heap) move(b *bird, birdGrid *grid) {
	switch held := h.leases[b.perch]; {
	case b.state == flying:
		h.fly(b, h.limit(birdGrid.near(b.pos), maxNeighbours))
		if h.wantsPerch(b) {
			h.claimPerch(b)
		}
	case held == nil || held.bird != b.id:
		h.events = append(h.events, h.leave(b))
	case b.state == approaching && b.glide(h.approaches[b.id]):
		h.events = append(h.events, b.event(Landed))
	}
}

func (h *Heap) claimPerch(b *bird) {
	var best choice
	for _, perch := range h.limit(h.perchGrid.near(b.pos), maxPerchChoices) {
		h.weigh(&best, b, perch, h.leases[perch])
	}
	if best.found {
		h.leases[best.perch] = new(h.newLease(b, best.perch))
		h.approaches[b.id] = new(approach)
		h.events = append(h.events, h.setOff(b, best.perch, h.approaches[b.id]))
	}
}

func (h *Heap) limit(ids []int, most int) []int {
	if len(ids) > most {
		h.saturated++
		return ids[:most]
	}
	return ids
}

// A grid is a [spatialHash] made from a map of slices. It finds the same ids in the same order.
type grid struct {
	radius  float64
	squares map[square][]point
}

type point struct {
	id  int
	pos vec.Vec
}

func newGrid(radius float64) *grid { return &grid{radius: radius, squares: map[square][]point{}} }

func (g *grid) insert(id int, pos vec.Vec) {
	s := squareAt(pos, g.radius)
	g.squares[s] = append(g.squares[s], point{id, pos})
}

func (g *grid) near(pos vec.Vec) []int {
	var ids []int
	for _, s := range squareAt(pos, g.radius).block() {
		for _, p := range slices.Backward(g.squares[s]) {
			if p.pos.Within(g.radius, pos) {
				ids = append(ids, p.id)
			}
		}
	}
	return ids
}
