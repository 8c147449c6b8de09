// Package dangling holds uses of released memory, and uses that only seem to be.
package dangling

import "github.com/zeroalloc/zeroalloc/arena"

type spark struct{ life, heat int }

type link struct {
	next  *link
	spark *spark
}

type tally struct {
	count int
	//hot:scratch
	hits, misses []int
}

type world struct {
	frame, temp, ui *arena.Arena
	turns           *arena.Rotation
	mark            arena.Mark
	sparks          *arena.Pool[spark]
	links           *arena.Pool[link]
	table           *arena.Table[spark]

	tally, other      tally
	sum               int
	yes, no           bool
	isHidden, hasHint bool
	cells             []int
	current           *spark
	live              []*spark
	ender             ender

	arenas   []*arena.Arena
	crew     []*worker
	named    map[string]*arena.Arena
	workers  *arena.Workers
	savedJob func(*arena.Arena, int)

	//hot:scratch
	order []int
	//hot:scratch
	newer, older, oldest []int
	//hot:scratch
	cached, lazy, shown, optional, events, queue, backlog, spare, menu, last, title, hint []int
	//hot:scratch
	visible, lit []*spark
	//hot:scratch
	results [][]int
	//hot:scratch
	index, memo *arena.Map[int, []int]
	//hot:scratch
	open *arena.Heap[*spark]
}

// frames runs a case as a game would.
func frames(run func(*world, *arena.Arena)) any {
	w := &world{
		frame: arena.NewArena(1 << 16), temp: arena.NewArena(1 << 16), turns: arena.NewRotation(2, 1<<16),
		sparks: arena.NewPool[spark](64), links: arena.NewPool[link](64), table: arena.NewTable[spark](64), yes: true,
	}
	w.ui = arena.NewArena(1 << 16)
	w.arenas = []*arena.Arena{arena.NewArena(1 << 16), arena.NewArena(1 << 16)}
	w.crew = []*worker{{a: arena.NewArena(1 << 16)}, {a: arena.NewArena(1 << 16)}}
	w.named = map[string]*arena.Arena{"ui": arena.NewArena(1 << 16)}
	w.workers, w.savedJob, w.results = arena.NewWorkers(2, 1<<16), w.job, make([][]int, 2)
	w.index, w.memo, w.open = arena.NewMap[int, []int](8), arena.NewMap[int, []int](8), arena.NewHeap(8, hotter)
	w.ender = resetter{w.ui}
	arena.Reserve[*spark](w.frame, 64)
	for range 4 {
		run(w, w.frame)
		w.order, w.shown, w.optional, w.last, w.hint = nil, nil, nil, nil, nil
		clear(w.lit)
		w.index.Clear()
		w.frame.Reset()
		w.temp.Reset()
	}
	w.newer, w.older, w.oldest = nil, nil, nil
	return w
}

func cells(a *arena.Arena) []int { return arena.Append(a, nil, 3, 1, 2) }

func first(cells []int) int { return cells[0] }

type ender interface{ end() }

type resetter struct{ a *arena.Arena }

func (r resetter) end() { r.a.Reset() }
