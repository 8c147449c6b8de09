// Package rules says of each allocation which rule makes it stop.
package rules

type node struct{ next *node }

type world struct {
	items, dropped, queue []int
	buffer                []float32
	index                 map[int]int
	cache, flushed        map[int]*node
	lazy, cleared, free   *node
	leaky                 *node
}

func (w *world) Grow(n int) {
	w.items = append(w.items[:0], n) // is: kept growth
	w.dropped = append(w.dropped, n) // is: kept growth, undone
	w.queue = append(w.queue[1:], n) // is: always
	w.index[n] = n                   // is: map growth
	var local world
	local.items = append(local.items, n) // is: always
}

func (w *world) Resize(n int) {
	if cap(w.buffer) < n {
		w.buffer = make([]float32, n) // is: resize
	}
}

func (w *world) FirstUse() {
	if w.lazy == nil {
		w.lazy = new(node) // is: first use
	}
	if w.cleared == nil {
		w.cleared = new(node) // is: first use, undone
	}
}

func (w *world) Lookup(key int) {
	if _, ok := w.cache[key]; !ok {
		w.cache[key] = new(node) // is: cache miss
	}
	if _, ok := w.flushed[key]; !ok {
		w.flushed[key] = new(node) // is: cache miss, undone
	}
}

func (w *world) Take() *node {
	n := w.free
	if n == nil {
		return new(node) // is: pool miss
	}
	w.free = n.next
	return n
}

func (w *world) Give(n *node) { n.next, w.free = w.free, n }

func (w *world) TakeForGood() *node {
	n := w.leaky
	if n == nil {
		return new(node) // is: pool miss, undone
	}
	w.leaky = n.next
	return n
}

func (w *world) EndFrame() {
	w.dropped, w.cleared = nil, nil
	clear(w.flushed)
}

type failure struct{ code int }

func (*failure) Error() string { return "failed" }

func Fail(n int) error {
	if n < 0 {
		return &failure{n} // is: error path
	}
	return nil
}

func (w *world) MayFail(n int, check func() error) (err error) {
	if n < 0 {
		w.lazy = new(node) // is: always
		err = check()
	}
	return err
}
