package arena_test

import (
	"container/heap"
	"math"
	"runtime"
	"testing"
	"weak"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

type task struct{ cost, id int }

func cheaper(a, b task) bool { return a.cost < b.cost }

// taskHeap is for container/heap.
type taskHeap []task

func (h taskHeap) Len() int           { return len(h) }
func (h taskHeap) Less(i, j int) bool { return h[i].cost < h[j].cost }
func (h taskHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *taskHeap) Push(v any)        { *h = append(*h, v.(task)) }
func (h *taskHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func TestHeapAgainstContainerHeap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(0, 40).Draw(t, "capacity")
		h, model := arena.NewHeap(capacity, cheaper), new(taskHeap)
		held, serial := make(map[task]bool), 0 // the two may break ties differently
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				for _, cost := range rapid.SliceOfN(rapid.IntRange(0, 20), 1, 20).Draw(t, "costs") {
					serial++
					v, fits := task{cost, serial}, model.Len() < capacity
					if h.Push(v) != fits {
						t.Fatalf("Push != %v", fits)
					}
					if fits {
						heap.Push(model, v)
						held[v] = true
					}
				}
			},
			"pop": func(t *rapid.T) {
				for range rapid.IntRange(1, 10).Draw(t, "count") {
					peeked, peekedOK := h.Peek()
					got, ok := h.Pop()
					if ok != (model.Len() > 0) || peeked != got || peekedOK != ok {
						t.Fatalf("Peek = %v, %v and Pop = %v, %v", peeked, peekedOK, got, ok)
					}
					if ok && (got.cost != heap.Pop(model).(task).cost || !held[got]) || !ok && got != (task{}) {
						t.Fatalf("Pop = %v, %v", got, ok)
					}
					delete(held, got)
				}
			},
			"clear": func(*rapid.T) {
				h.Clear()
				*model = nil
				clear(held)
			},
			"": func(t *rapid.T) {
				if h.Len() != model.Len() || h.Cap() != capacity {
					t.Fatalf("Len, Cap = %d, %d", h.Len(), h.Cap())
				}
			},
		})
	})
}

func TestHeapLosesNothingToAnInconsistentOrder(t *testing.T) {
	h := arena.NewHeap(30, func(a, b float64) bool { return a < b })
	for i := range 10 {
		h.Push(float64(-i))
		h.Push(math.NaN())
		h.Push(float64(2 * i))
	}
	nans, sum := 0, 0.0
	for v, ok := h.Pop(); ok; v, ok = h.Pop() {
		if math.IsNaN(v) {
			nans++
		} else {
			sum += v
		}
	}
	if nans != 10 || sum != 45 {
		t.Errorf("popped %d NaNs and a sum of %v", nans, sum)
	}
}

func TestHeapAndQueueKeepAliveOnlyWhatTheyHold(t *testing.T) {
	h, q := arena.NewHeap(2, func(a, b *node) bool { return a.x < b.x }), arena.NewQueue[*node](2)
	for name, c := range map[string]struct {
		push   func(*node) bool
		remove func()
	}{
		"Heap.Pop":   {h.Push, func() { h.Pop() }},
		"Heap.Clear": {h.Push, h.Clear},
		"Queue.Pop":  {q.Push, func() { q.Pop() }},
	} {
		v := new(node)
		watched := weak.Make(v)
		if c.push(v); isCollected(watched) {
			t.Errorf("collected before %s", name)
		}
		if c.remove(); !isCollected(watched) {
			t.Errorf("alive after %s", name)
		}
	}
	runtime.KeepAlive(h)
	runtime.KeepAlive(q)
}

func TestConstructorsRejectBadArguments(t *testing.T) {
	for n, problem := range map[int]string{-1: "negative capacity", math.MaxInt / 2: "overflows"} {
		wantPanic(t, func() { arena.NewMap[int, int](n) }, "NewMap", problem)
		wantPanic(t, func() { arena.NewHeap(n, cheaper) }, "NewHeap", problem)
		wantPanic(t, func() { arena.NewQueue[task](n) }, "NewQueue", problem)
		wantPanic(t, func() { arena.WithReserve[node](n) }, "WithReserve", problem)
	}
	wantPanic(t, func() { arena.NewHeap[int](1, nil) }, "NewHeap with a nil function")
	wantPanic(t, func() { arena.NewWorkers(0, 1) }, "at least 1")
}
