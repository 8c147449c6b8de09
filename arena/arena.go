package arena

import (
	"fmt"
	"math"
	"slices"
	"unsafe"
)

const (
	// maxBytes leaves headroom, so that aligning one position and adding one
	// size can overflow neither uintptr nor, once clamped, int.
	maxBytes = math.MaxInt - 64

	defaultDefers = 64
	regionBuckets = 64
)

// An Arena hands out memory that lasts until its next [Arena.Reset].
// Make one with [NewArena]. It must not be copied, and it is not safe for
// concurrent use: give each goroutine its own.
type Arena struct {
	_ noCopy

	bytes space // values without pointers
	// Values with pointers, by the hash of their type. The first region of each
	// list lies here, so that New finds it with no pointer to follow.
	buckets   [regionBuckets]region
	regions   []*region // the same, in order of reservation
	bytePeaks peaks

	cleanups     []cleanup
	cleanupLimit int
	cleanupPeaks peaks

	marks    uint64 // serial number of the latest Mark
	canceled Ring[markRange]

	maker    string // the function that called NewArena
	maySpill bool
	frames   uint64
	spills   uint64
	refusals uint64
	guard    guard
}

// noCopy makes go vet report copies of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// A space is a block of memory and a bump pointer, both counted in bytes.
type space struct {
	base unsafe.Pointer
	// A spill moves used past limit, to where it would be in a block that
	// was large enough. That is the figure that sizing needs.
	used   uintptr
	limit  uintptr
	origin string // the call that set limit, as file:line
}

// An Option configures [NewArena], [NewRotation] or [NewWorkers].
type Option struct {
	apply func(*Arena)
}

// WithSpill makes a full arena carry on from the heap, where by default it
// panics. [Stats] counts the spills.
func WithSpill() Option {
	return Option{func(a *Arena) { a.maySpill = true }}
}

// WithDefers sets how many calls of [Defer] may be pending at once.
// The default is 64. It panics if n is negative.
func WithDefers(n int) Option {
	checkCapacity("WithDefers", n, unsafe.Sizeof(cleanup{}))
	return Option{func(a *Arena) { a.cleanupLimit = n }}
}

// WithReserve calls [Reserve] on each arena that is made with it.
//
// It is also how a library reserves a type that its callers cannot name:
//
//	// WithNodes makes room for the nodes of n searches a frame.
//	func WithNodes(n int) arena.Option { return arena.WithReserve[node](n * maxDepth) }
//
// It panics if n is negative or too large.
func WithReserve[T any](n int) Option {
	checkCapacity("WithReserve", n, typeOf[T]().size)
	return Option{func(a *Arena) { Reserve[T](a, n) }}
}

// WithOptions joins options into one, as for a library with several types to
// reserve.
func WithOptions(opts ...Option) Option {
	opts = slices.Clone(opts)
	return Option{func(a *Arena) { a.configure(opts) }}
}

func (a *Arena) configure(opts []Option) {
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(a)
		}
	}
}

// NewArena returns an arena with the given number of bytes for values that
// hold no pointers. Other types need a [Reserve] each.
// It panics if bytes is negative.
func NewArena(bytes int, opts ...Option) *Arena {
	checkCapacity("NewArena", bytes, 1)
	a := &Arena{cleanupLimit: defaultDefers}
	a.configure(opts)
	// Words, because the allocator may put a small byte slice at any address.
	block := make([]uint64, (bytes+7)/8)
	touchPages(block)
	a.bytes.base = unsafe.Pointer(unsafe.SliceData(block))
	a.bytes.limit = uintptr(bytes)
	a.bytes.origin, a.maker = userCallSite(), currentStack().userFrame().Function
	a.cleanups = make([]cleanup, 0, a.cleanupLimit)
	a.canceled.values = make([]markRange, rememberedRewinds)
	return a
}

// Reset ends the frame: it runs the clean-ups given to [Defer], then releases
// everything taken from a and makes every [Mark] stale.
//
// Its cost does not depend on how many values without pointers were taken.
// Those with pointers are cleared, so that they keep nothing alive.
//
//hot:frame
func (a *Arena) Reset() {
	a.runCleanups(0)
	a.cleanupPeaks.endFrame()
	a.bytePeaks.observe(a.bytes.used)
	a.bytePeaks.endFrame()
	a.bytes.used = 0
	for _, r := range a.regions {
		r.releaseTo(0)
		r.peaks.endFrame()
		r.marked = r.marked[:0]
	}
	a.canceled.Clear()
	a.frames++
	if Guarded {
		a.guard.reset()
	}
}

// touchPages makes the system supply fresh memory now, not during a frame.
func touchPages[T any](block []T) {
	// The allocator has zeroed it, but often by mapping untouched pages.
	clear(block)
}

// checkCapacity panics unless n values of the given size can be addressed.
func checkCapacity(function string, n int, size uintptr) {
	if n < 0 {
		panic(fmt.Sprintf("arena: %s: negative capacity %d", function, n))
	}
	if size > 0 && uintptr(n) > maxBytes/size {
		panic(fmt.Sprintf("arena: %s: capacity %d of %d B each overflows int", function, n, size))
	}
}
