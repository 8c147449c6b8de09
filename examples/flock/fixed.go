package flock

import (
	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

const maxCommands = 16 // in one frame

// Fixed is the flock in memory of fixed size.
//
// A bird and its perch each hold a handle to their lease. Removing the lease from the table makes both
// handles stale at once, so there are no back pointers to mend, even when the slot is used again.
type Fixed struct {
	world
	leases     *arena.Table[lease]
	birdLease  []arena.Handle[lease]
	perchLease []arena.Handle[lease]
	approaches []approach // by bird

	birdHash, perchHash *spatialHash

	commands *arena.Ring[Command]
	events   *arena.Ring[Event]
}

func NewFixed(scene Scene) *Fixed {
	f := &Fixed{
		world:      newWorld(scene),
		leases:     arena.NewTable[lease](scene.Birds),
		birdLease:  make([]arena.Handle[lease], scene.Birds),
		perchLease: make([]arena.Handle[lease], scene.Perches),
		approaches: make([]approach, scene.Birds),
		birdHash:   newSpatialHash(scene.Birds, sightRadius),
		perchHash:  newSpatialHash(scene.Perches, perchRadius),
		commands:   arena.NewRing[Command](maxCommands),
		events:     arena.NewRing[Event](scene.Birds), // a bird does one thing a frame at most
	}
	for i, pos := range f.perches {
		f.perchHash.insert(i, pos)
	}
	return f
}

// Send queues a command for the next Update, or returns false if the queue is full.
//
//hot:frame
func (f *Fixed) Send(c Command) bool { return f.commands.Push(c) }

// Poll returns the oldest event. Poll until there is none after each Update, or old ones are overwritten.
//
//hot:frame
func (f *Fixed) Poll() (Event, bool) { return f.events.Pop() }

// Update plays one frame.
//
//hot:frame
func (f *Fixed) Update() {
	f.frame++
	for c, ok := f.commands.Pop(); ok; c, ok = f.commands.Pop() {
		f.obey(c)
		f.endLeases(func(l *lease) bool { return f.clears(c, l.perch) })
	}
	f.endLeases(func(l *lease) bool { return l.expires <= f.frame })

	f.birdHash.clear()
	for i := range f.birds {
		f.birdHash.insert(i, f.birds[i].pos)
	}
	for i := range f.birds {
		f.move(&f.birds[i])
	}
}

func (f *Fixed) endLeases(ends func(*lease) bool) {
	for handle, l := range f.leases.All() {
		if ends(l) {
			f.leases.Remove(handle)
		}
	}
}

func (f *Fixed) move(b *bird) {
	switch {
	case b.state == flying:
		var buf [maxNeighbours]int
		f.fly(b, f.near(f.birdHash, b.pos, buf[:]))
		if f.wantsPerch(b) {
			f.claimPerch(b)
		}
	case f.leases.Get(f.birdLease[b.id]) == nil:
		f.events.PushOverwrite(f.leave(b))
	case b.state == approaching && b.glide(&f.approaches[b.id]):
		f.events.PushOverwrite(b.event(Landed))
	}
}

func (f *Fixed) claimPerch(b *bird) {
	var buf [maxPerchChoices]int
	var best choice
	for _, perch := range f.near(f.perchHash, b.pos, buf[:]) {
		f.weigh(&best, b, perch, f.leases.Get(f.perchLease[perch]))
	}
	if !best.found {
		return
	}
	f.leases.Remove(f.perchLease[best.perch]) // outbids its holder, if it has one
	if handle, ok := f.leases.Insert(f.newLease(b, best.perch)); ok {
		f.birdLease[b.id], f.perchLease[best.perch] = handle, handle
		f.events.PushOverwrite(f.setOff(b, best.perch, &f.approaches[b.id]))
	}
}

func (f *Fixed) near(h *spatialHash, pos vec.Vec, buf []int) []int {
	ids, saturated := h.near(pos, buf)
	if saturated {
		f.saturated++
	}
	return ids
}
