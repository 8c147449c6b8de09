package arena_test

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
)

var sink int

// BenchmarkMap clears a map, sets every key, and looks up each key and as many
// that are absent. The built-in map keeps its memory from frame to frame.
func BenchmarkMap(b *testing.B) {
	type cell struct{ x, y int32 }
	random := rand.New(rand.NewPCG(1, 2))
	for _, objects := range []int{1_000, 100_000} {
		raceMaps(b, "int", objects, func(int) int { return random.Int() })
		raceMaps(b, "string", objects, func(i int) string { return fmt.Sprint("enemy-", i) })
		raceMaps(b, "cell", objects, func(i int) cell { return cell{int32(i % 300), int32(i / 300)} })
		raceMaps(b, "float64", objects, func(int) float64 { return random.Float64() })
	}
}

func raceMaps[K comparable](b *testing.B, name string, objects int, key func(i int) K) {
	b.Run(fmt.Sprintf("objects=%d/%s", objects, name), func(b *testing.B) {
		keys := make([]K, 2*objects)
		for i := range keys {
			keys[i] = key(i)
		}
		m, builtIn := arena.NewMap[K, int](objects), make(map[K]int, objects)
		race(b, objects, func() {
			m.Clear()
			for i, k := range keys[:objects] {
				m.Set(k, i)
			}
			for _, k := range keys {
				v, _ := m.Get(k)
				sink += v
			}
		}, func() {
			clear(builtIn)
			for i, k := range keys[:objects] {
				builtIn[k] = i
			}
			for _, k := range keys {
				sink += builtIn[k]
			}
		}, "x-map")
	})
}

// BenchmarkHeap pushes values of random cost, and pops them all.
func BenchmarkHeap(b *testing.B) {
	for _, objects := range []int{1_000, 100_000} {
		b.Run(fmt.Sprint("objects=", objects), func(b *testing.B) {
			h, standard := arena.NewHeap(objects, cheaper), make(taskHeap, 0, objects)
			// New costs every frame, or the processor would learn the branches.
			own, other := rand.NewPCG(1, 2), rand.NewPCG(1, 2)
			race(b, objects, func() {
				for i := range objects {
					h.Push(task{int(own.Uint64() >> 40), i})
				}
				for range objects {
					v, _ := h.Pop()
					sink += v.id
				}
			}, func() {
				for i := range objects {
					heap.Push(&standard, task{int(other.Uint64() >> 40), i})
				}
				for range objects {
					sink += heap.Pop(&standard).(task).id
				}
			}, "x-container/heap")
		})
	}
}

func BenchmarkQueue(b *testing.B) {
	const capacity = 1_000
	q, channel := arena.NewQueue[task](capacity), make(chan task, capacity)
	produce := func(count int) {
		for i := range count {
			for !q.Push(task{id: i}) {
				runtime.Gosched()
			}
		}
	}
	consume := func(count int) {
		for count > 0 {
			if _, ok := q.Pop(); ok {
				count--
			} else {
				runtime.Gosched()
			}
		}
	}
	send := func(count int) {
		for i := range count {
			channel <- task{id: i}
		}
	}
	receive := func(count int) {
		for range count {
			<-channel
		}
	}
	b.Run("goroutines=1", func(b *testing.B) {
		race(b, capacity, func() { produce(capacity); consume(capacity) }, func() { send(capacity); receive(capacity) }, "x-channel")
	})
	b.Run("goroutines=2", func(b *testing.B) {
		const count = 100_000
		race(b, count, func() { go produce(count); consume(count) }, func() { go send(count); receive(count) }, "x-channel")
	})
}

func BenchmarkSprintf(b *testing.B) {
	const objects = 1_000
	a, name := arena.NewArena(200*objects), fmt.Sprint("player", 1)
	run := func(kind string, own, standard func(i int) string) {
		frame := func(format func(int) string) func() {
			return func() {
				for i := range objects {
					sink += len(format(i))
				}
				a.Reset()
			}
		}
		b.Run(kind, func(b *testing.B) { race(b, objects, frame(own), frame(standard), "x-fmt") })
	}
	const hud = "%s  score %06d  %.1f fps"
	run("hud",
		func(i int) string { return arena.Sprintf(a, hud, name, 37*i, 59+float64(i)/1000) },
		func(i int) string { return fmt.Sprintf(hud, name, 37*i, 59+float64(i)/1000) })
	run("integers",
		func(i int) string { return arena.Sprintf(a, "HP %d/%d", i, 1000+i) },
		func(i int) string { return fmt.Sprintf("HP %d/%d", i, 1000+i) })
	const prose = "%s has found the key to the northern tower, and may now climb its %d steps to face whatever it is that has been ringing the bell all night."
	run("long",
		func(i int) string { return arena.Sprintf(a, prose, name, i) },
		func(i int) string { return fmt.Sprintf(prose, name, i) })
	run("shortest-float",
		func(i int) string { return arena.Sprintf(a, "x=%v", float64(i)/7) },
		func(i int) string { return fmt.Sprintf("x=%v", float64(i)/7) })
}

// BenchmarkWorkers times a For whose jobs do nothing: the cost of fork and join.
func BenchmarkWorkers(b *testing.B) {
	w := arena.NewWorkers(2, 0)
	defer w.Close()
	for b.Loop() {
		w.For(2, func(*arena.Arena, int) {})
	}
}
