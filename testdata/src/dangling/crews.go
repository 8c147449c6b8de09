package dangling

import "github.com/zeroalloc/zeroalloc/arena"

type worker struct {
	a *arena.Arena
	//hot:scratch
	out []int
}

func (w *worker) rest() { w.a.Reset() }

func badEveryArenaReset(w *world, a *arena.Arena) {
	s := cells(w.arenas[1])
	for i := range w.arenas {
		w.arenas[i].Reset()
	}
	w.sum += s[0] // want `arena memory after`
}

func (w *world) restAll() {
	for _, each := range w.crew {
		each.rest()
	}
}

func (w *world) work(i int) []int { return cells(w.crew[i].a) }

func badEveryWorkerReset(w *world, a *arena.Arena) {
	s := w.work(w.sum & 1)
	w.restAll()
	w.sum += s[0] // want `arena memory after`
}

func badMapOfArenas(w *world, a *arena.Arena) {
	s := cells(w.named["ui"])
	for _, each := range w.named {
		each.Reset()
	}
	w.sum += s[0] // want `arena memory after`
}

func badListedArenas(w *world, a *arena.Arena) {
	s := cells(w.temp)
	for _, each := range []*arena.Arena{w.frame, w.temp} {
		each.Reset()
	}
	w.sum += s[0] // want `arena memory after`
}

func goodReadBeforeItsReset(w *world, a *arena.Arena) {
	var results [2][]int
	for i, each := range w.arenas {
		results[i] = cells(each)
	}
	for i, each := range w.arenas {
		w.sum += results[i][0]
		results[i] = nil
		each.Reset()
	}
}

func goodAllButFirst(w *world, a *arena.Arena) {
	s := cells(w.arenas[0])
	for _, each := range w.arenas[1:] {
		each.Reset()
	}
	w.sum += s[0]
}

func goodOtherArenas(w *world, a *arena.Arena) {
	s := cells(w.frame)
	w.restAll()
	w.sum += s[0]
}

func (w *world) job(a *arena.Arena, i int) { w.results[i] = cells(a) }

//hot:frame
func goodReadBeforeWorkersReset(w *world, a *arena.Arena) {
	w.workers.For(2, w.savedJob)
	for _, result := range w.results {
		w.sum += result[0]
	}
	clear(w.results)
	w.workers.Reset()
}

//hot:frame
func badReadAfterWorkersReset(w *world, a *arena.Arena) {
	w.workers.For(2, w.savedJob)
	w.workers.Reset()
	w.sum += w.results[1][0] // want `after w.workers.Reset\(\)`
}

func badJobLiteral(w *world, a *arena.Arena) {
	var results [2][]int
	w.workers.For(2, func(a *arena.Arena, i int) { results[i] = cells(a) })
	w.workers.Reset()
	w.sum += results[0][0] // want `after w.workers.Reset\(\)`
}

func badJobReadsReleased(w *world, a *arena.Arena) {
	s := cells(a)
	a.Reset()
	w.workers.For(1, func(_ *arena.Arena, i int) {
		w.sum += s[i] // want `arena memory after`
	})
}

//hot:frame
func goodEachWorkerRefills(w *world, a *arena.Arena) {
	w.restAll()
	for _, each := range w.crew {
		each.out = cells(each.a)
	}
	w.sum += w.crew[0].out[0]
	for _, each := range w.crew {
		each.out = nil
	}
}
