package growth

import "sync"

//hot:frame
func insert(seen map[int]bool) {
	n++
	seen[n] = true // want `^growth: .*seen\[n\]`
}

var counts = map[string]int{}

//hot:frame
func increment(text string) {
	counts[text]++ // want "^growth:"
}

var cells = map[[2]int][]int{}

//hot:frame
func structKey(n int) {
	cells[[2]int{n, n}] = nil // want "^growth:"
}

//hot:frame
func readRangeDelete(seen map[int]bool) int {
	for k := range seen {
		delete(seen, k)
	}
	if seen[3] {
		clear(seen)
	}
	return len(seen)
}

//hot:frame
func smallLocal(n int) int { m := map[int]int{n: 1}; m[n+1] = 2; m[n+2]++; return len(m) }

//hot:frame
func localOfEight(n int) int {
	m := map[int]bool{}
	for i := range 8 {
		m[n+i] = true
	}
	return len(m)
}

//hot:frame
func localOfNine(n int) int {
	m := map[int]bool{}
	for i := range 9 {
		m[n+i] = true // want "^growth:"
	}
	return len(m)
}

//hot:frame
func localWithFewKeys(ints []int) int {
	m := map[bool]int{}
	for _, x := range ints {
		m[x > 0]++
	}
	return len(m)
}

//hot:frame
func localWithLargeElements(n int) int {
	m := map[int][20]int{}
	m[n] = [20]int{} // want "^growth:"
	return len(m)
}

//hot:frame
func literalCaptured(n int) int {
	m := map[int]int{1: n, 2: n, 3: n, 4: n, 5: n, 6: n, 7: n, n: n}
	return func() int { return m[1] }()
}

//hot:frame
func literalWithLargeElements(n int) int {
	m := map[int][20]int{n: {n}} // want `^growth: an entry of map`
	return len(m)
}

func fillMap(m map[int]bool) {
	for i := range 20 {
		m[i] = true // want "^growth:"
	}
}

//hot:frame
func localFilledByCallee() int { m := map[int]bool{}; fillMap(m); return len(m) }

var pool = sync.Pool{New: func() any { return new(queue) }}

//hot:frame
func poolMiss() *queue {
	return pool.Get().(*queue) // want "^growth:"
}
