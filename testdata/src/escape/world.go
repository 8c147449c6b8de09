// Package escape holds arena memory that outlives its frame, and memory that only seems to.
package escape

import (
	"bytes"
	"hash"
	"hash/fnv"
	"sync"
	"sync/atomic"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/testdata/src/escape/keeper"
)

type item struct{ id, cost int }

type label struct {
	text  string
	owner *item
}

type node struct {
	next  *node
	cells []int
}

type world struct {
	frame, level *arena.Arena

	sum     int
	name    string
	cells   []int
	bytes   []byte
	item    *item
	items   []*item
	label   label
	node    *node
	nodes   [2]node
	byName  map[string]*item
	value   any
	err     error
	hook    func() int
	keep    func([]int)
	read    func([]int)
	reader  sink
	source  source
	log     keeper.Log
	buffer  bytes.Buffer
	hash    hash.Hash64
	latest  atomic.Pointer[item]
	spare   sync.Pool
	pool    *arena.Pool[node]
	ring    *arena.Ring[label]
	queue   chan *item
	release chan struct{}

	index            *arena.Map[string, *item]
	cheapest         *arena.Heap[*item]
	inbox            *arena.Queue[label]
	workers          *arena.Workers
	keeping, reading func(*arena.Arena, int)

	//hot:scratch
	order []int
	//hot:scratch
	visible []*item
	//hot:scratch
	anchor, cursor, tail, root *node
	//hot:scratch
	stack []*node
	//hot:scratch
	seen *arena.Map[string, *node]
	//hot:scratch
	open *arena.Heap[*item]
	//hot:scratch
	labels *arena.Heap[*label]
}

// frames runs a case as a game would.
func frames(run func(*world, *arena.Arena)) any {
	w := &world{
		frame: arena.NewArena(1 << 16), level: arena.NewArena(1 << 16),
		item: new(item), items: make([]*item, 1, 64), node: new(node), byName: map[string]*item{},
		reader: new(adder), hash: fnv.New64a(), pool: arena.NewPool[node](8), ring: arena.NewRing[label](8),
		queue: make(chan *item, 8), release: make(chan struct{}), visible: make([]*item, 0, 8),
	}
	w.keep = func(cells []int) { w.cells = cells } // want `keeps arena memory`
	w.read = func(cells []int) { w.sum += cells[0] }
	cheaper := func(x, y *item) bool { return x.cost < y.cost }
	w.index, w.cheapest, w.inbox = arena.NewMap[string, *item](8), arena.NewHeap(8, cheaper), arena.NewQueue[label](8)
	w.seen, w.open, w.labels = arena.NewMap[string, *node](8), arena.NewHeap(8, cheaper), arena.NewHeap(8, w.keepsOperand)
	w.workers, w.keeping, w.reading = arena.NewWorkers(2, 1<<16), w.keepingJob, w.readingJob
	w.stack = make([]*node, 0, 8)
	keeper.SetHook(w.calledBack)
	w.source = supplier{w.frame}
	for _, a := range []*arena.Arena{w.frame, w.level} {
		arena.Reserve[*item](a, 64)
		arena.Reserve[node](a, 64)
		arena.Reserve[label](a, 64)
	}
	for range 3 {
		w.root = w.node
		run(w, w.frame)
		w.order, w.root = nil, nil
		clear(w.visible)
		w.frame.Reset()
	}
	return w
}

func cells(a *arena.Arena) []int { return arena.Append(a, nil, 3, 1, 2) }

func text(a *arena.Arena) string { return arena.Concat(a, "key=", "value") }

func (w *world) calledBack() {
	w.cells = cells(w.frame) // want `keeps arena memory`
}

//hot:frame
func badCalledBack(w *world, a *arena.Arena) { keeper.RunHook() }

//hot:frame
func badFuncField(w *world, a *arena.Arena) { w.keep(cells(a)) }
