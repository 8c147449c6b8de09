package arena

import (
	"math"
	"testing"
)

func TestQueueWhileTurnsWrap(t *testing.T) {
	const capacity = 5
	for held := range capacity {
		q := NewQueue[int](capacity)
		for i := range q.slots {
			q.slots[i].turns.Store(math.MaxUint32 - 3)
		}
		for i := range held {
			q.Push(i)
		}
		for i := range 6 * capacity {
			if !q.Push(held+i) || q.Len() != held+1 {
				t.Fatalf("Len = %d after push %d onto %d values", q.Len(), i, held)
			}
			if v, ok := q.Pop(); v != i || !ok || q.Len() != held {
				t.Fatalf("Pop = %d, %v and Len = %d, want %d, true and %d", v, ok, q.Len(), i, held)
			}
		}
	}
}
