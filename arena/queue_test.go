package arena_test

import (
	"runtime"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena"
	"pgregory.net/rapid"
)

func TestQueueAgainstChannel(t *testing.T) {
	t.Run("int", func(t *testing.T) { checkQueue(t, rapid.Int()) })
	t.Run("string", func(t *testing.T) { checkQueue(t, rapid.String()) })
	t.Run("no size", func(t *testing.T) { checkQueue(t, rapid.Just(struct{}{})) })
}

func checkQueue[T comparable](t *testing.T, values *rapid.Generator[T]) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(0, 9).Draw(t, "capacity")
		q, model := arena.NewQueue[T](capacity), make(chan T, capacity)
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				v, fits := values.Draw(t, "v"), len(model) < capacity
				if q.Push(v) != fits {
					t.Fatalf("Push != %v", fits)
				}
				if fits {
					model <- v
				}
			},
			"pop": func(t *rapid.T) {
				var want T
				present := len(model) > 0
				if present {
					want = <-model
				}
				if got, ok := q.Pop(); got != want || ok != present {
					t.Fatalf("Pop = %v, %v, want %v, %v", got, ok, want, present)
				}
			},
			"": func(t *rapid.T) {
				if q.Len() != len(model) || q.Cap() != capacity {
					t.Fatalf("Len, Cap = %d, %d", q.Len(), q.Cap())
				}
			},
		})
	})
}

// Under -race this also shows that a Push happens before its Pop.
func TestQueueBetweenGoroutines(t *testing.T) {
	const count = 20_000
	for _, capacity := range []int{1, 3, 256} {
		q, payloads := arena.NewQueue[*int](capacity), make([]int, count)
		go func() {
			for i := range payloads {
				payloads[i] = i
				for hasRoom := false; !q.Push(&payloads[i]); hasRoom = q.Len() < capacity {
					if hasRoom {
						t.Error("Len promised the producer room")
					}
					runtime.Gosched()
				}
			}
		}()
		for want, promised := 0, 0; want < count; {
			n := q.Len()
			if n < promised || n > capacity {
				t.Fatalf("Len = %d with capacity %d, and %d values known to be there", n, capacity, promised)
			}
			promised = max(n-1, 0)
			p, ok := q.Pop()
			if !ok {
				if n > 0 {
					t.Fatalf("Len = %d, but Pop found nothing", n)
				}
				runtime.Gosched()
				continue
			}
			if *p != want {
				t.Fatalf("popped %d, want %d", *p, want)
			}
			want++
		}
	}
}

// Each goroutine is started only because of what came through the queue, so nothing else orders it after the last.
func TestQueueHandsOverItsEnds(t *testing.T) {
	q := arena.NewQueue[int](1)
	for want := range 100 {
		go q.Push(want)
		got, ok := q.Pop()
		for ; !ok; got, ok = q.Pop() {
			runtime.Gosched()
		}
		if got != want {
			t.Fatalf("popped %d, want %d", got, want)
		}
	}
}
