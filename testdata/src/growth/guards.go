package growth

//hot:frame
func (q *queue) guarded(n int) {
	if len(q.items) < cap(q.items) {
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) returnsWhenFull(n int) {
	if len(q.items) == cap(q.items) {
		return
	}
	q.items = append(q.items, n)
}

//hot:frame
func (q *queue) panicsWhenFull(n int) {
	q.items = q.items[:0]
	if len(q.items) >= cap(q.items) {
		panic("full")
	}
	q.items = append(q.items, n)
}

func (q *queue) full() bool { return len(q.items) >= cap(q.items) }

//hot:frame
func (q *queue) guardedByHelper(n int) {
	if !q.full() {
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) guardedForTwo(n int) {
	if cap(q.items)-len(q.items) >= 2 {
		q.items = append(q.items, n)
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) guardedForSlice(ints []int) {
	if len(q.items)+len(ints) <= cap(q.items) {
		q.items = append(q.items, ints...)
	}
}

//hot:frame
func (q *queue) clamped(ints []int) {
	q.items = append(q.items, ints[:min(len(ints), cap(q.items)-len(q.items))]...)
}

//hot:frame
func (q *queue) filledToCapacity() {
	for len(q.items) < cap(q.items) {
		q.items = append(q.items, 0)
	}
}

//hot:frame
func (q *queue) dropsOldest(n int) {
	if cap(q.items) == 0 {
		return
	}
	if len(q.items) == cap(q.items) {
		copy(q.items, q.items[1:])
		q.items = q.items[:len(q.items)-1]
	}
	q.items = append(q.items, n)
}

//hot:frame
func (q *queue) guardedUnderLock(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.items) < cap(q.items) {
		q.items = append(q.items, n)
	}
}

//hot:frame
func (q *queue) guardSurvivesReader(n int) {
	if len(q.items) < cap(q.items) {
		total := sum(q.items)
		q.items = append(q.items, total+n)
	}
}

//hot:frame
func (q *queue) offByOne(n int) {
	if len(q.items) <= cap(q.items) {
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) guardOnLimit(n int) {
	if len(q.items) < 100 {
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) guardOnOtherSlice(n int) {
	if len(q.items) < cap(q.items) {
		q.spare = append(q.spare, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) guardOrOverride(n int) {
	if len(q.items) < cap(q.items) || n > 0 {
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) spentByFirstAppend(n int) {
	if len(q.items) < cap(q.items) {
		q.items = append(q.items, n)
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) spentByLoop(ints []int) {
	if len(q.items) < cap(q.items) {
		for _, x := range ints {
			q.items = append(q.items, x) // want "^growth:"
		}
	}
}

//hot:frame
func (q *queue) staleAfterCallee(n int) {
	if len(q.items) < cap(q.items) {
		q.clip()
		q.items = append(q.items, n) // want "^growth:"
	}
}

//hot:frame
func (q *queue) staleAfterHook(n int) {
	if len(q.items) < cap(q.items) {
		q.onPush(q)
		q.items = append(q.items, n) // want "^growth:"
	}
}

var alias = q

//hot:frame
func (q *queue) staleAfterAlias(alias *queue) {
	if len(q.items) < cap(q.items) {
		alias.items = nil
		q.items = append(q.items, 1) // want "^growth:"
	}
}

//hot:frame
func (q *queue) staleAfterOverwrite() {
	if len(q.items) < cap(q.items) {
		*q = queue{}
		q.items = append(q.items, 1) // want "^growth:"
	}
}

//hot:frame
func (q *queue) staleAfterClosure() {
	s := q.items
	drop := func() { s = s[:0:0] }
	if len(s) < cap(s) {
		drop()
		kept = append(s, 1) // want "^growth:"
	}
}

var buckets = [][]int{make([]int, 0, 4), nil}

//hot:frame
func guardedElement(buckets [][]int, i int) {
	if len(buckets[i]) < cap(buckets[i]) {
		buckets[i] = append(buckets[i], i)
	}
}

//hot:frame
func guardOnOtherElement(buckets [][]int, i int) {
	if len(buckets[i-1]) < cap(buckets[i-1]) {
		buckets[i] = append(buckets[i], i) // want "^growth:"
	}
}

//hot:frame
func guardedGlobal(text string) {
	if len(text) <= cap(raw)-len(raw) {
		raw = append(raw, text...)
	}
}

func through(body func() int) int { return body() }

// Only the literal that is passed here runs between the guard and the append.
//
//hot:frame
func (q *queue) guardedAcrossHelper(n int) {
	if len(q.items) == cap(q.items) {
		return
	}
	q.items = append(q.items, through(func() int { return n + 1 }))
}

//hot:frame
func (q *queue) filledThroughHelper(n int) {
	if len(q.items) == cap(q.items) {
		return
	}
	n = through(func() int { q.items = q.items[:0:0]; return n })
	q.items = append(q.items, n) // want "^growth:"
}
