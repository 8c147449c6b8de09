package flock

import (
	"github.com/zeroalloc/zeroalloc/arena"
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

	workers *arena.Workers
	lookJob func(*arena.Arena, int) // f.look, which would be allocated if it were made in a frame
	//hot:scratch
	sights []sight // by bird

	commands *arena.Queue[Command]
	events   *arena.Ring[Event]
}

// A sight is the neighbours that a flying bird sees at the start of a frame.
type sight struct {
	neighbours []int // in a worker's arena
	saturated  bool
}

// NewFixed returns a flock that runs on the caller's goroutine alone.
func NewFixed(scene Scene) *Fixed { return NewParallel(scene, 1) }

// NewParallel returns a flock whose birds look round on several workers at once. Close it after use.
func NewParallel(scene Scene, workers int) *Fixed {
	const idBytes = 8
	birdsEach := (scene.Birds + workers - 1) / workers
	f := &Fixed{
		world:      newWorld(scene),
		leases:     arena.NewTable[lease](scene.Birds),
		birdLease:  make([]arena.Handle[lease], scene.Birds),
		perchLease: make([]arena.Handle[lease], scene.Perches),
		approaches: make([]approach, scene.Birds),
		birdHash:   newSpatialHash(scene.Birds, sightRadius),
		perchHash:  newSpatialHash(scene.Perches, perchRadius),
		workers:    arena.NewWorkers(workers, birdsEach*maxNeighbours*idBytes),
		sights:     make([]sight, scene.Birds),
		commands:   arena.NewQueue[Command](maxCommands),
		events:     arena.NewRing[Event](scene.Birds), // a bird does one thing a frame at most
	}
	f.lookJob = f.look
	for i, pos := range f.perches {
		f.perchHash.insert(i, pos)
	}
	return f
}

// Close ends the workers' goroutines.
func (f *Fixed) Close() { f.workers.Close() }

// Send queues a command for the next Update, or returns false if the queue is full.
// One other goroutine, such as the one that reads input, may call it during an Update.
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
	// Looking changes nothing, so its order does not count. Moving does, and stays on this goroutine.
	f.workers.For(len(f.birds), f.lookJob)
	for i := range f.birds {
		f.move(&f.birds[i])
	}
	clear(f.sights)
	f.workers.Reset()
}

func (f *Fixed) look(a *arena.Arena, i int) {
	if b := &f.birds[i]; b.state == flying {
		ids, saturated := f.birdHash.near(b.pos, arena.MakeSlice[int](a, maxNeighbours, maxNeighbours))
		f.sights[i] = sight{ids, saturated}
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
		f.fly(b, f.heed(f.sights[b.id].neighbours, f.sights[b.id].saturated))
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
	for _, perch := range f.heed(f.perchHash.near(b.pos, buf[:])) {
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

// heed returns the result of a query, and counts it if it was cut short.
func (f *Fixed) heed(ids []int, saturated bool) []int {
	if saturated {
		f.saturated++
	}
	return ids
}
