package contracts

type Drawer interface {
	//hot:frame steady
	Draw()
}

type batch struct{ quads []int }

func (b *batch) Draw() { b.quads = append(b.quads[:0], 1) }

type label struct{}

func (label) Draw() {
	kept = new(int) // want "^heap:"
}

var batched, labelled Drawer = &batch{}, label{}

// Excused: amortized, under a steady contract.
//
//hot:frame steady
func DrawBatch(batched Drawer) { batched.Draw() }

//hot:frame steady
func DrawLabel(labelled Drawer) { labelled.Draw() }

//hot:frame
type Hook func()

type tracer struct{ last *int }

func (t *tracer) trace() {
	t.last = new(int) // want "^heap:"
}

func viaParameter() {
	kept = new(int) // want "^heap:"
}

func viaVariable() {
	kept = new(int) // want "^heap:"
}

func viaResult() {
	kept = new(int) // want "^heap:"
}

func makeHook() Hook { return viaResult }

var hooks []Hook

func register(h Hook) { hooks = append(hooks, h) }

func init() {
	register(new(tracer).trace)
	register(viaParameter)
	f := viaVariable
	register(f)
	register(makeHook())
}

//hot:frame
func RunHooks(hooks []Hook) {
	for _, h := range hooks {
		h()
	}
}

type Timer struct {
	Fire func(int) //hot:frame
}

func (t *Timer) set(f func(int)) { t.Fire = f }

var timer = new(Timer)

func init() {
	timer.set(func(int) {
		kept = new(int) // want "^heap:"
	})
}

//hot:frame
func (timer *Timer) Tick() { timer.Fire(1) }
