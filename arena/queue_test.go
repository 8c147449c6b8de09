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
		capacity := rapid.IntRange(0, 5).Draw(t, "capacity")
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
				for !q.Push(&payloads[i]) {
					runtime.Gosched()
				}
			}
		}()
		for want := 0; want < count; {
			if n := q.Len(); n < 0 || n > capacity {
				t.Fatalf("Len = %d with capacity %d", n, capacity)
			}
			p, ok := q.Pop()
			if !ok {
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
