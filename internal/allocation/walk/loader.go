package walk

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A loader loads the source of packages ahead of the search, which is sequential so that its results do
// not depend on timing. Loading is most of the work.
type loader struct {
	prog    *program.Program
	asked   map[*source.Package]bool
	queue   chan *source.Package
	stopped atomic.Bool
	workers sync.WaitGroup
}

func newLoader(prog *program.Program) *loader {
	l := &loader{prog: prog, asked: map[*source.Package]bool{}, queue: make(chan *source.Package, len(prog.Source.Packages))}
	for range runtime.GOMAXPROCS(0) {
		l.workers.Go(func() {
			for pkg := range l.queue {
				if !l.stopped.Load() {
					pkg.EagerFuncs() // it turns a panic into the program's error
				}
			}
		})
	}
	return l
}

func (l *loader) stop() {
	l.stopped.Store(true)
	close(l.queue)
	l.workers.Wait()
}

func (l *loader) ask(f *machine.Func) {
	if pkg := l.prog.Home(f); !l.asked[pkg] && program.HasSource(f) {
		l.asked[pkg] = true
		l.queue <- pkg
	}
}

// prefetch starts on the packages that some items lead into.
func (l *loader) prefetch(items []*item) {
	for _, it := range items {
		for _, e := range it.edges {
			l.ask(e.frame.Of)
		}
	}
}

// anticipate starts on the packages that the marked functions lead into by direct calls. It leaves out the
// standard library, which is often called only on the way to a panic.
func (l *loader) anticipate(marks []*policy.Mark) {
	var queue []*machine.Body
	seen := map[*machine.Body]bool{}
	add := func(frame *machine.Body) {
		if !seen[frame] && !frame.Of.Pkg.Standard && !frame.IsAllocationFree() {
			seen[frame] = true
			queue = append(queue, frame)
			l.ask(frame.Of)
		}
	}
	for _, m := range marks {
		for _, f := range m.Copies {
			add(f.Entry())
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, inner := range queue[i].Inlined {
			add(inner)
		}
		for _, c := range queue[i].Calls {
			if c.Callee != nil {
				add(c.Callee.Entry())
			}
		}
	}
}
