// Package instances instantiates every generic per-frame function of package
// arena. Generic code is compiled only where it is instantiated, so this is
// what zeroalloc-lint checks, and what the allocation tests run.
package instances

import (
	"sync/atomic"

	"github.com/zeroalloc/zeroalloc/arena"
)

type (
	plain    struct{ X, Y, DX, DY float64 }
	pointers struct {
		Next *pointers
		Name string
	}
	empty struct{}
	// This is near the largest variable that the compiler keeps on the stack.
	large [120 << 10]byte
	// These are beyond it.
	huge         [160 << 10]byte
	hugePointers struct {
		_    [160 << 10]byte
		Next *hugePointers
	}
	// On 32-bit targets this is more aligned than the stack.
	aligned struct{ count atomic.Int64 }
)

// A World holds a container of every kind for every type.
type World struct {
	arena    *arena.Arena
	rotation *arena.Rotation
	name     string

	workers *arena.Workers
	job     func(*arena.Arena, int)
	lengths [5]int

	byName    *arena.Map[string, int]
	byCell    *arena.Map[[3]int32, int]
	byFloat   *arena.Map[float64, int]
	byAny     *arena.Map[any, int]
	byStruct  *arena.Map[pointers, int]
	byNothing *arena.Map[empty, int]

	bytes        *containers[byte]
	plain        *containers[plain]
	pointer      *containers[*plain]
	pointers     *containers[pointers]
	empty        *containers[empty]
	large        *containers[large]
	huge         *containers[huge]
	hugePointers *containers[hugePointers]
	aligned      *arena.Pool[aligned]
	counters     []*aligned
}

// NewWorld does the set-up for the frames.
func NewWorld() *World {
	a := arena.NewArena(8 << 20)
	arena.Reserve[*plain](a, 32)
	arena.Reserve[pointers](a, 32)
	arena.Reserve[hugePointers](a, 32)
	r := arena.NewRotation(2, 64)
	arena.ReserveEach[pointers](r, 1)
	w := &World{
		name:      "world",
		workers:   arena.NewWorkers(3, 64, arena.WithReserve[pointers](2)),
		byName:    arena.NewMap[string, int](1),
		byCell:    arena.NewMap[[3]int32, int](1),
		byFloat:   arena.NewMap[float64, int](1),
		byAny:     arena.NewMap[any, int](1),
		byStruct:  arena.NewMap[pointers, int](1),
		byNothing: arena.NewMap[empty, int](1),

		arena:        a,
		rotation:     r,
		bytes:        newContainers[byte](),
		plain:        newContainers[plain](),
		pointer:      newContainers[*plain](),
		pointers:     newContainers[pointers](),
		empty:        newContainers[empty](),
		large:        newContainers[large](),
		huge:         newContainers[huge](),
		hugePointers: newContainers[hugePointers](),
		counters:     make([]*aligned, 0, 1),
		aligned:      arena.NewPool[aligned](1),
	}
	w.job = w.label
	return w
}

// Close ends the workers.
func (w *World) Close() { w.workers.Close() }

func (w *World) label(a *arena.Arena, i int) {
	p := arena.New[pointers](a)
	p.Name = arena.Sprintf(a, "job %d", i)
	w.lengths[i] = len(p.Name)
}

// Frame calls every per-frame function with the small types.
// It returns a sum of the results, which is the same for every frame.
//
//hot:frame
func (w *World) Frame() int {
	a := w.arena
	sum := w.bytes.use(a) + w.plain.use(a) + w.pointer.use(a) + w.pointers.use(a) + w.empty.use(a)

	sum += int(arena.New[aligned](a).count.Add(1))
	sum += len(arena.MakeSlice[aligned](a, 2, 2))
	// Get must leave the guard of an append intact.
	if len(w.counters) < cap(w.counters) {
		w.counters = append(w.counters, w.aligned.Get())
	}
	counter := w.counters[0]
	w.counters[0], w.counters = nil, w.counters[:0]
	sum += int(counter.count.Add(1))
	w.aligned.Put(counter)

	sum += len(arena.Concat(a,
		arena.String(a, arena.MakeSlice[byte](a, 3, 3)),
		arena.PadLeft(a, arena.FormatInt(a, sum), 6, '0'),
		arena.FormatInt(a, uint8(7))))
	sum += len(arena.Sprintf(a, "%d %5t %q %x", sum+1000, sum > 0, w.name, arena.MakeSlice[byte](a, 3, 3)))
	sum += a.Stats().Capacity
	a.Reset()

	one := 1
	sum += useMap(w.byName, w.name, &one) + useMap(w.byCell, [3]int32{1, 2, 3}, &one) + useMap(w.byNothing, empty{}, &one)

	w.workers.For(len(w.lengths), w.job)
	w.workers.Reset()
	sum += w.lengths[len(w.lengths)-1]

	sum += len(arena.New[pointers](w.rotation.Next()).Name)
	return sum + w.rotation.Current().Stats().Used
}

// FloatsAndKeysFrame is [World.Frame] for what packages math and maphash take
// part in, which allocate under -asan and -d=checkptr=2.
//
//hot:frame
func (w *World) FloatsAndKeysFrame() int {
	a, one := w.arena, 1
	defer a.Reset()
	sum := len(arena.FormatFloat(a, 59.94, 1)) + len(arena.FormatFloat(a, float32(1e30), 2))
	sum += len(arena.Sprintf(a, "%5.1f %v %.400e", float64(sum), float32(sum), complex(float64(sum), 1)))
	return sum + useMap(w.byFloat, 0.5, &one) + useMap[any](w.byAny, w, &one) + useMap(w.byStruct, pointers{Name: w.name}, &one)
}

// HugeFrame is [World.Frame] for the large and huge types.
//
//hot:frame
func (w *World) HugeFrame() int {
	sum := w.large.use(w.arena) + w.huge.useByPointer(w.arena) + w.hugePointers.useByPointer(w.arena)
	w.arena.Reset()
	return sum
}

type containers[T any] struct {
	pool   *arena.Pool[T]
	table  *arena.Table[T]
	ring   *arena.Ring[T]
	byID   *arena.Map[int, T]
	heap   *arena.Heap[T]
	queue  *arena.Queue[T]
	sample [2]T
	// In generic code, naming a generic function makes a closure.
	cleanUp func(*T)
}

func newContainers[T any]() *containers[T] {
	return &containers[T]{
		pool:    arena.NewPool[T](2),
		table:   arena.NewTable[T](2),
		ring:    arena.NewRing[T](2),
		byID:    arena.NewMap[int, T](2),
		heap:    arena.NewHeap(3, func(a, b T) bool { return false }),
		queue:   arena.NewQueue[T](2),
		cleanUp: func(*T) {},
	}
}

func (c *containers[T]) use(a *arena.Arena) int {
	return c.useByPointer(a) + len(arena.Push(a, nil, c.sample[0])) + c.useTable() + c.useRing() +
		useMap(c.byID, 1, &c.sample[0]) + c.useHeap() + c.useQueue()
}

// useByPointer leaves out the small functions that take or return a T. Inlining
// one gives its caller a variable of that type, which for a huge T is on the
// heap. They are still compiled on their own for T, and linted as such.
func (c *containers[T]) useByPointer(a *arena.Arena) int {
	return c.useArena(a) + c.usePool()
}

func (c *containers[T]) useArena(a *arena.Arena) int {
	arena.Defer(a, c.cleanUp, arena.New[T](a))
	m := a.Mark()
	s := arena.MakeSlice[T](a, 1, 1)
	_, gotOne := arena.TryNew[T](a)
	_, gotMany := arena.TryMakeSlice[T](a, 1, 2)
	for range 3 {
		s = arena.Append(a, s, c.sample[:]...)
	}
	n := len(s)
	a.Rewind(m)
	return n + count(gotOne) + count(gotMany)
}

func (c *containers[T]) usePool() int {
	first := c.pool.Get()
	second, ok := c.pool.TryGet()
	c.pool.Put(first)
	c.pool.Put(second)
	return count(ok) + c.pool.Len() + c.pool.Cap() + c.pool.Peak()
}

func (c *containers[T]) useTable() int {
	h, ok := c.table.Insert(c.sample[0])
	sum := count(ok) + count(c.table.Get(h) != nil)
	for h := range c.table.All() {
		sum += count(c.table.Remove(h))
	}
	return sum + c.table.Len() + c.table.Cap() + c.table.Peak()
}

func (c *containers[T]) useRing() int {
	sum := count(c.ring.Push(c.sample[0]))
	c.ring.PushOverwrite(c.sample[0])
	c.ring.PushOverwrite(c.sample[1])
	sum += count(c.ring.At(1) != nil)
	_, ok := c.ring.Pop()
	c.ring.Clear()
	return sum + count(ok) + c.ring.Len() + c.ring.Cap()
}

func useMap[K comparable, V any](m *arena.Map[K, V], key K, value *V) int {
	sum := count(m.Set(key, *value))
	_, ok := m.Get(key)
	for key := range m.All() {
		sum += count(m.Delete(key))
	}
	m.Clear()
	return sum + count(ok) + m.Len() + m.Cap()
}

func (c *containers[T]) useHeap() int {
	for c.heap.Push(c.sample[0]) {
	}
	_, peeked := c.heap.Peek()
	_, popped := c.heap.Pop()
	c.heap.Clear()
	return count(peeked) + count(popped) + c.heap.Len() + c.heap.Cap()
}

func (c *containers[T]) useQueue() int {
	pushed := c.queue.Push(c.sample[0])
	_, popped := c.queue.Pop()
	return count(pushed) + count(popped) + c.queue.Len() + c.queue.Cap()
}

func count(ok bool) int {
	if ok {
		return 1
	}
	return 0
}
