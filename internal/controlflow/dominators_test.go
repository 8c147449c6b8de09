package controlflow

import (
	"math/rand/v2"
	"testing"
)

// A node dominates just those that cannot be reached without it.
func TestDominatorsMeetTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		succs := make([][]int, 1+random.IntN(12))
		for range random.IntN(3 * len(succs)) {
			from := random.IntN(len(succs))
			succs[from] = append(succs[from], random.IntN(len(succs)))
		}
		idom, _ := Dominators(succs)
		all := reachedWithout(succs, -1)
		for removed := range succs {
			left := reachedWithout(succs, removed)
			for v := range succs {
				above := v
				for above >= 0 && above != removed {
					above = idom[above]
				}
				if all[v] && (above == removed) == left[v] || !all[v] && idom[v] != -1 {
					t.Fatalf("in %v, the dominators %v are wrong about %d and %d", succs, idom, removed, v)
				}
			}
		}
	}
}

func reachedWithout(succs [][]int, removed int) map[int]bool {
	seen := map[int]bool{}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; v != removed && !seen[v] {
			seen[v], queue = true, append(queue, succs[v]...)
		}
	}
	return seen
}
