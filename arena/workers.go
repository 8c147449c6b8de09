package arena

import (
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers run the turns of a loop in parallel, each worker with an arena of its
// own. Make them with [NewWorkers]. One goroutine at a time may call their
// methods, and a job may call none.
type Workers struct {
	_       noCopy
	arenas  []*Arena  // the first is for the goroutine that calls For
	helpers []*helper // one for each of the others

	busy   atomic.Bool
	closed bool
	// The helpers that have yet to finish their share, or after Close to end.
	pending sync.WaitGroup
}

// A helper is a goroutine that runs one share of each For.
type helper struct {
	shares chan share
	// How its latest share ended, if not by returning.
	panicked any
	exited   bool
}

// A share is the turns from first up to end.
type share struct {
	job        func(*Arena, int)
	first, end int
}

// NewWorkers returns n workers, each with an arena made by
// NewArena(bytes, opts...); [WithReserve] reserves a type in all of them.
// The goroutine that calls [Workers.For] is one of the n, so n-1 goroutines
// start here, and run until [Workers.Close]. It panics if n < 1.
func NewWorkers(n, bytes int, opts ...Option) *Workers {
	if n < 1 {
		panic(fmt.Sprintf("arena: NewWorkers of %d workers: need at least 1", n))
	}
	w := &Workers{arenas: make([]*Arena, n), helpers: make([]*helper, n-1)}
	for i := range w.arenas {
		w.arenas[i] = NewArena(bytes, opts...)
	}
	w.pending.Add(len(w.helpers))
	for i := range w.helpers {
		w.helpers[i] = &helper{shares: make(chan share, 1)}
		go w.helpers[i].serve(w.arenas[i+1], &w.pending)
	}
	w.pending.Wait()
	return w
}

// For calls job(a, i) for each i from 0 up to count, and returns when all the
// calls have. Each worker takes an equal run of consecutive i, in order, so what
// an arena must hold does not depend on scheduling. What a job takes from its
// arena is valid until [Workers.Reset].
//
// Make job at set-up and keep it in a field, or pass a declared function. Other
// goroutines call it, so a method value or a closure that captures variables is
// allocated on the heap each time that it is made.
//
// A job that panics or calls [runtime.Goexit] ends its worker's run. For waits
// for the others, and then does the same as the job with the lowest i that
// failed. The workers can be used again. A panic's value is passed on but not
// its stack: to see that, run with one worker.
//
// It panics if job is nil or count is negative, and after [Workers.Close].
//
// For allocates nothing but what job does, so zeroalloc-lint checks the two
// together, under the caller's mark.
func (w *Workers) For(count int, job func(a *Arena, i int)) {
	switch {
	case job == nil:
		panic("arena: Workers.For with a nil function")
	case count < 0:
		panic(fmt.Sprintf("arena: Workers.For with negative count %d", count))
	case w.closed:
		panic("arena: Workers.For after Close")
	}
	w.enter("For")
	helpers := w.helpers[:min(len(w.helpers), max(count-1, 0))]
	w.runShares(helpers, count, job)
	for _, h := range helpers {
		if h.exited {
			runtime.Goexit()
		} else if h.panicked != nil {
			panic(h.panicked)
		}
	}
}

func (w *Workers) runShares(helpers []*helper, count int, job func(*Arena, int)) {
	defer w.join()
	each, extra := count/len(w.arenas), count%len(w.arenas)
	start := func(worker int) int { return worker*each + min(worker, extra) }
	w.pending.Add(len(helpers))
	for i, h := range helpers {
		h.shares <- share{job, start(i + 1), start(i + 2)}
	}
	for i := range start(1) {
		job(w.arenas[0], i)
	}
}

func (w *Workers) join() {
	w.pending.Wait()
	w.leave()
}

// Reset calls [Arena.Reset] on every worker's arena, from the calling goroutine.
//
//hot:frame
func (w *Workers) Reset() {
	w.enter("Reset")
	defer w.leave()
	for _, a := range w.arenas {
		a.Reset()
	}
}

// Close ends the goroutines. It releases nothing: [Workers.Reset] still does.
// A second Close does nothing.
func (w *Workers) Close() {
	w.enter("Close")
	defer w.join()
	if w.closed {
		return
	}
	w.closed = true
	w.pending.Add(len(w.helpers))
	for _, h := range w.helpers {
		close(h.shares)
	}
}

// WriteSizing is [Arena.WriteSizing] over the frames of all the workers' arenas.
func (w *Workers) WriteSizing(out io.Writer) error {
	return measure(w.arenas).write(out, fmt.Sprintf("w := arena.NewWorkers(%d, ", len(w.arenas)), "")
}

func (w *Workers) enter(method string) {
	if w.busy.Swap(true) {
		panic("arena: Workers." + method + " while the workers are busy: it was called by a job, or by two goroutines at once")
	}
}

func (w *Workers) leave() { w.busy.Store(false) }

// serve counts pending down when it starts, after each share and when it ends.
func (h *helper) serve(a *Arena, pending *sync.WaitGroup) {
	failed := true
	defer func() {
		if !failed {
			pending.Done()
			return
		}
		// Nothing stops a Goexit, so after either failure a new goroutine takes
		// over. Its start stands for the end of the share.
		h.panicked = recover()
		h.exited = h.panicked == nil
		go h.serve(a, pending)
	}()
	pending.Done()
	for s := range h.shares {
		h.panicked, h.exited = nil, false
		runOnWorker(func() {
			for i := s.first; i < s.end; i++ {
				s.job(a, i)
			}
		})
		pending.Done()
	}
	failed = false
}
