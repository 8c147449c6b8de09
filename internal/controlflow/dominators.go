package controlflow

// Dominators returns the immediate dominator of each node of a graph that starts at node 0, by the method of
// Lengauer and Tarjan. It is -1 for node 0, and for the nodes that it does not reach. In order, which lists
// the others and node 0, each node comes after its dominators.
func Dominators(succs [][]int) (idom, order []int) {
	n := len(succs)
	number, parent, preds := make([]int, n), make([]int, n), make([][]int, n) // numbers start at 1
	var visit func(int)
	visit = func(v int) {
		order = append(order, v)
		number[v] = len(order)
		for _, w := range succs[v] {
			if preds[w] = append(preds[w], v); number[w] == 0 {
				parent[w] = v
				visit(w)
			}
		}
	}
	visit(0)

	idom = make([]int, n)
	semi, ancestor, least, bucket := make([]int, n), make([]int, n), make([]int, n), make([][]int, n)
	for v := range n {
		idom[v], semi[v], ancestor[v], least[v] = -1, number[v], -1, v
	}
	// eval returns the node with the least semidominator on the way from v up to the top of its tree so far.
	var eval func(int) int
	eval = func(v int) int {
		if a := ancestor[v]; a >= 0 && ancestor[a] >= 0 {
			if above := eval(a); semi[above] < semi[least[v]] {
				least[v] = above
			}
			ancestor[v] = ancestor[a]
		}
		return least[v]
	}
	for i := len(order) - 1; i > 0; i-- {
		w := order[i]
		for _, v := range preds[w] {
			semi[w] = min(semi[w], semi[eval(v)])
		}
		s, p := order[semi[w]-1], parent[w]
		bucket[s], ancestor[w] = append(bucket[s], w), p
		for _, v := range bucket[p] {
			if idom[v] = eval(v); semi[idom[v]] >= semi[v] {
				idom[v] = p
			}
		}
		bucket[p] = nil
	}
	for _, w := range order[1:] {
		if idom[w] != order[semi[w]-1] {
			idom[w] = idom[idom[w]]
		}
	}
	return idom, order
}
