package hard

import (
	"errors"
	"fmt"
)

// Each idiom settles, and is followed by look-alikes that do not.

type cell struct{ items []int }

var cells = map[int]cell{}

// Excused: amortized.
//
//hot:frame steady
func copiedAndStored(size int) {
	for key, c := range cells {
		c.items = c.items[:0]
		cells[key] = c
	}
	c := cells[size]
	c.items = append(c.items, 1)
	cells[size] = c
}

type bin struct{ items []int }

var bins = map[int]bin{}

//hot:frame steady
func copiedAndSeldomStored(size int) {
	b := bins[size]
	b.items = append(b.items, 1) // want "^growth:"
	if size < 0 {
		bins[size] = b
	}
}

type slot struct{ items []int }

var slots = make([]slot, 1)

//hot:frame steady
func copiedAndDropped() {
	s := slots[0]
	s.items = nil
	s.items = append(s.items, 1) // want "^growth:"
	slots[0] = s
}

var scopes []int

func enterScope() {
	scopes = append(scopes, 1) // want "^growth:"
}

//hot:frame steady
func savedAndRestored() {
	saved := scopes
	enterScope()
	scopes = saved
}

type painter struct{ stack []int }

var brush painter

//hot:frame steady
func structRestored() {
	saved := brush
	brush.stack = append(brush.stack, 1) // want "^growth:"
	brush = saved
}

var (
	idle, neverFilled = make(chan *[64]int, 4), make(chan *[32]int, 4)
	lastTaken         *[32]int
)

// Excused: amortized.
//
//hot:frame steady
func channelOfSpares() {
	var spare *[64]int
	select {
	case spare = <-idle:
	default:
		spare = new([64]int)
	}
	select {
	case idle <- spare:
	default:
	}
}

//hot:frame steady
func channelNeverRefilled() {
	select {
	case lastTaken = <-neverFilled:
	default:
		lastTaken = new([32]int) // want "^heap:"
	}
}

type table struct {
	buckets     []uint64
	used, limit int
}

var hashed = table{buckets: make([]uint64, 2)}

// Excused: amortized.
//
//hot:frame steady
func doubledAtLimit() {
	if hashed.limit < size {
		hashed.buckets = make([]uint64, 2*len(hashed.buckets))
		hashed.limit = len(hashed.buckets) * 3 / 4
	}
}

var halved, stepped = make([]uint64, 8), make([]uint64, 8)

//hot:frame steady
func doubledAndCut() {
	halved = make([]uint64, 2*len(halved)) // want "^heap:"
	halved = halved[:8]
}

//hot:frame steady
func enlargedByOne() {
	stepped = make([]uint64, len(stepped)+1) // want "^heap:"
}

type reader struct {
	buf []byte
	pos int
}

func (r *reader) reset(buf []byte) { *r = reader{buf: buf} }

var input reader

// Excused: once.
//
//hot:frame steady
func resetWithOwnBuffer() {
	if input.buf == nil {
		input.buf = make([]byte, size)
	}
	input.reset(input.buf)
}

type printer struct {
	buf []byte
	pos int
}

func (w *printer) reset(buf []byte) { *w = printer{buf: buf} }

var output, blank printer

//hot:frame steady
func resetWithOtherBuffer() {
	if output.buf == nil {
		output.buf = make([]byte, size) // want "^heap:"
	}
	output.reset(blank.buf)
}

type (
	sealer  interface{ seal(to []byte) []byte }
	wax     struct{}
	trimmer interface{ trim(s []byte) []byte }
	shears  struct{}
)

func (wax) seal(to []byte) []byte   { return append(to, 1) }
func (shears) trim(s []byte) []byte { return s[:0:0] }

var (
	stamp                  sealer  = wax{}
	cutter                 trimmer = shears{}
	shorten                        = func(s []byte) []byte { return s[:0:0] }
	sealed, cut, shortened []byte
)

// Excused: amortized.
//
//hot:frame steady
func extendedThroughInterface() { sealed = stamp.seal(sealed[:0]) }

//hot:frame steady
func clippedThroughInterface() {
	cut = append(cutter.trim(cut), 1) // want "^growth:"
}

//hot:frame steady
func clippedThroughFuncValue() {
	shortened = append(shorten(shortened), 1) // want "^growth:"
}

type decoder struct {
	err    error
	strict bool
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) warn(err error) {
	if d.strict {
		d.err = err
	}
}

var packet decoder

// Excused: error.
//
//hot:frame steady
func firstErrorKept() {
	if size > 0 {
		packet.fail(fmt.Errorf("too large: %d", size))
	}
}

var lenient = decoder{strict: size < 0}

//hot:frame steady
func errorIgnored() {
	if size > 0 {
		lenient.warn(errors.New("too large")) // want "^heap:"
	}
}

var digits, stunted []uint

func withLength(s []uint, n int) []uint {
	if n <= cap(s) {
		return s[:n]
	}
	if n == 1 {
		return make([]uint, 1)
	}
	return make([]uint, n, n+4)
}

// Excused: amortized.
//
//hot:frame steady
func smallSizeApart() { digits = withLength(digits, size) }

//hot:frame steady
func smallSizeForAll(size int) {
	if cap(stunted) < size && size > 1 {
		stunted = make([]uint, 1) // want "^heap:"
	}
}

type ringBuffer struct {
	data  []int
	count int
}

func (r *ringBuffer) isFull() bool { return r.count == len(r.data) }
func (r *ringBuffer) room() int    { return cap(r.data) - len(r.data) }

var events ringBuffer

// Excused: amortized.
//
//hot:frame steady
func checkedByAccessors() {
	if events.isFull() {
		events.data = make([]int, events.count+1)
	}
	if events.room() < size {
		events.data = make([]int, len(events.data), len(events.data)+size)
	}
}

type texture struct{ pixels []byte }

func (t *texture) isLoaded() bool { return t.pixels != nil }

var grass texture

// Excused: once.
//
//hot:frame steady
func loadedOnFirstUse() {
	if !grass.isLoaded() {
		grass.pixels = make([]byte, size)
	}
}

type sound struct{ samples []byte }

func (s *sound) isLoaded() bool { return s.samples != nil }

var thunder, rain sound

//hot:frame steady
func anotherLoaded() {
	if !thunder.isLoaded() {
		rain.samples = make([]byte, size) // want "^heap:"
	}
}

var either, orAlways []byte

// Excused: amortized.
//
//hot:frame steady
func nilOrTooSmall() {
	if either == nil || len(either) < size {
		either = make([]byte, size)
	}
}

//hot:frame steady
func nilOrAsked() {
	if orAlways == nil || size > 0 {
		orAlways = make([]byte, size) // want "^heap:"
	}
}

var capacity, lowered, clock, alarm int

// Excused: amortized.
//
//hot:frame steady
func capacityInVariable(size int) {
	if size > capacity {
		capacity = 2 * size
		kept = make([]byte, capacity)
	}
}

//hot:frame steady
func capacityLowered(size int) {
	if size > lowered {
		lowered = size
		kept = make([]byte, size) // want "^heap:"
	}
	lowered /= 2
}

var history []int

//hot:frame steady
func raisedForEver() {
	clock++
	if clock > alarm {
		alarm, history = clock, nil
		kept = make([]byte, size) // want "^heap:"
	}
	history = append(history, 1) // want "^growth:"
}

var report struct{ errs []error }

// Excused: error.
//
//hot:frame steady
func errorListed() {
	if size > 0 {
		report.errs = append(report.errs[:0], errors.New("too large"))
	}
}
