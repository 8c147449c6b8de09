package generics

type updater interface{ update() }

type calm struct{ turns int }

func (c *calm) update() { c.turns++ }

type busy struct{ last *int }

func (b *busy) update() {
	b.last = new(int) // want `^heap: .*via sameShapeAllocates`
}

type wasteful struct{ last *int }

func (w *wasteful) update() { w.last = new(int) }

//go:noinline
func updateAll[T updater](xs []T) {
	for _, x := range xs {
		x.update()
	}
}

var (
	calms  = []*calm{{}}
	busies = []*busy{{}}
)

func init() { updateAll([]*wasteful{{}}) }

//hot:frame
func sameShapeClean(calms []*calm) { updateAll(calms) }

//hot:frame
func sameShapeAllocates(busies []*busy) { updateAll(busies) }

//go:noinline
func updateInPlace[T any, P interface {
	*T
	updater
}](xs []T) {
	for i := range xs {
		P(&xs[i]).update()
	}
}

var calmValues = make([]calm, 2)

//hot:frame
func pointerConstraint(calmValues []calm) { updateInPlace(calmValues) }

//go:noinline
func updateLocal[T any, P interface {
	*T
	updater
}]() {
	var x T // want "^heap:"
	P(&x).update()
}

//hot:frame
func localEscapesThroughDictionary() { updateLocal[calm]() }

type nested struct{}

func (nested) advance() {
	keptInt = new(int) // want "^heap:"
}

type advancer interface{ advance() }

//go:noinline
func advanceOne[T advancer](x T) { x.advance() }

//go:noinline
func forward[T advancer](x T) { func() { advanceOne(x) }() }

//hot:frame
func forwardedTypeArgument() { forward(nested{}) }

type bound struct{}

func (bound) refresh() {
	keptInt = new(int) // want "^heap:"
}

//go:noinline
func viaMethodExpression[T interface{ refresh() }](x T) { f := T.refresh; f(x) }

//hot:frame
func methodExpressionOfParameter() { viaMethodExpression(bound{}) }

type stack[T any] struct{ items []T }

func (s *stack[T]) push(x T) {
	s.items = append(s.items, x) // want "^growth:"
}

func (s *stack[T]) tryPush(x T) {
	if len(s.items) < cap(s.items) {
		s.items = append(s.items, x)
	}
}

var vecs stack[vec]

//hot:frame
func genericTypeGrows(v vec) { vecs.push(v) }

//hot:frame
func genericTypeGuarded(v vec) { vecs.tryPush(v) }

type set[K comparable] map[K]struct{}

func (s set[K]) add(k K) {
	s[k] = struct{}{} // want "^growth:"
}

func (s set[K]) has(k K) bool { _, ok := s[k]; return ok }

var ids = set[int]{}

//hot:frame
func setInsert(n int) { ids.add(n) }

//hot:frame
func setLookup(n int) bool { return ids.has(n) }

type clearer interface{ clear() }

type store[T any] struct{ last *T }

func (s *store[T]) clear() {
	s.last = new(T) // want "^heap:"
}

var stores = []clearer{&store[vec]{}, &store[int]{}}

//hot:frame
func genericTypeBehindInterface(stores []clearer) {
	for _, s := range stores {
		s.clear()
	}
}

func clone[T any](x T) *T {
	p := new(T) // want "^heap:"
	*p = x
	return p
}

var cloneInt = clone[int]

//hot:frame
func instanceAsFuncValue(n int) *int { return cloneInt(n) }

type signal[T any] struct{ slots []func(T) }

func (s *signal[T]) connect(f func(T)) { s.slots = append(s.slots, f) }

//go:noinline
func (s *signal[T]) emit(x T) {
	for _, f := range s.slots {
		f(x)
	}
}

var (
	moved  signal[vec]
	scored signal[int]
)

func init() {
	moved.connect(func(at vec) { v = at })
	scored.connect(func(int) {
		keptInt = new(int) // want `^heap: .*via allocatingSignal`
	})
}

//hot:frame
func cleanSignal(v vec) { moved.emit(v) }

//hot:frame
func allocatingSignal(n int) { scored.emit(n) }
