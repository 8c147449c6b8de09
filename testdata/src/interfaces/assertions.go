package interfaces

type flusher interface{ flush() }

type file struct{}

func (*file) flush() {
	kept = new(int) // want "^heap:"
}

var anything any = &file{}

//hot:frame
func assertedFromAny() {
	if f, ok := anything.(flusher); ok {
		f.flush()
	}
}

type closer interface{ shut() }

type socket struct{}

func (socket) shut() {
	kept = new(int) // want "^heap:"
}

var things = []any{1, socket{}}

//hot:frame
func switchedFromAny(things []any) {
	for _, t := range things {
		switch t := t.(type) {
		case closer:
			t.shut()
		case int:
			n += t
		}
	}
}

type named interface{ name() string }

type resetter interface{ reset() }

type player struct{}

func (player) name() string { return "player" }

func (player) reset() {
	kept = new(int) // want "^heap:"
}

var entity named = player{}

//hot:frame
func optionalMethod() {
	if r, ok := entity.(resetter); ok {
		r.reset()
	}
}

type reader interface{ read() }

type readWriter interface {
	reader
	write()
}

type pipe struct{}

func (pipe) read() {
	kept = new(int) // want "^heap:"
}

func (pipe) write() { kept = new(int) }

var both readWriter = pipe{}

//go:noinline
func drain(r reader) { r.read() }

//hot:frame
func narrowed() { drain(both) }

type mover interface{ move() }

type walker struct{}

func (walker) move() {}

type flier struct{}

func (flier) move() { kept = new(int) }

var movers = []mover{walker{}, flier{}}

//hot:frame
func assertedToConcrete(movers []mover) {
	for _, m := range movers {
		if w, ok := m.(walker); ok {
			w.move()
		}
	}
}
