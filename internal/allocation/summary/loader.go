package summary

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A loader loads the source of packages ahead of the searches, which are sequential so that their results do
// not depend on timing.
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

// Anticipate starts to load the user's packages that some functions lead into by direct calls, and the
// libraries that those call.
func (l *Library) Anticipate(funcs []*machine.Func) {
	var queue []*machine.Body
	seen := map[*machine.Body]bool{}
	add := func(body *machine.Body) {
		if seen[body] || body.IsAllocationFree() {
			return
		}
		seen[body] = true
		if l.x.Prog.Home(body.Of).Tier() != source.Standard { // which is often called only on the way to a panic
			l.loader.ask(body.Of)
		}
		if l.x.Prog.IsOwn(body.Of.Pkg) || body.Of.IsWrapper() {
			queue = append(queue, body)
		}
	}
	for _, f := range funcs {
		add(f.Entry())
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

// Prefetch starts to load the packages that a call leads into.
func (l *Library) Prefetch(targets *sites.Targets) {
	for _, e := range targets.Edges {
		if e.Guess == nil || l.isOwn(e) {
			l.loader.ask(e.Body.Of)
		}
	}
}
