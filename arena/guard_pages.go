//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"fmt"
	"math/bits"
	"os"
	"sync"
	"unsafe"
)

const (
	chunkSize = 1 << 20

	// retiredLimit is how much address space stays protected before the oldest
	// goes back to the system: 16 GiB, or 256 MiB with 32-bit addresses.
	retiredLimit = 1 << (28 + bits.UintSize/64*6)

	historyLength = 1 << 16
)

// A chunk is a mapping outside the Go heap. Each byte of it is lent only once.
type chunk struct {
	memory []byte
	users  int // live loans, and the window while it is on this chunk
}

func (c *chunk) start() uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(c.memory)))
}

// A window moves one owner's loans forward through fresh address space.
type window struct {
	chunk *chunk
	used  uintptr
}

// A span is a run of pages that one release protected.
type span struct {
	from, to uintptr
	released *release
}

// protected explains faults. There are far fewer spans than loans, so they
// still name the frame when the loan has been forgotten.
var protected struct {
	sync.Mutex
	loans        *Ring[*loan]
	spans        *Ring[span]
	retired      []*chunk
	retiredBytes uintptr
}

func pageSize() uintptr {
	return uintptr(os.Getpagesize())
}

func (w *window) take(size uintptr) (unsafe.Pointer, *chunk) {
	const maxAlign = 8
	w.used = alignUp(w.used, maxAlign)
	if w.chunk == nil || w.used+size > uintptr(len(w.chunk.memory)) {
		memory, err := mapPages(int(alignUp(size, chunkSize)))
		mustChangePages(err)
		if w.chunk != nil {
			w.chunk.leave()
		}
		w.chunk, w.used = &chunk{memory: memory, users: 1}, 0
	}
	p := unsafe.Pointer(&w.chunk.memory[w.used])
	w.used += size
	w.chunk.users++
	return p, w.chunk
}

// endPage keeps the next loan off the pages of the earlier ones, so that either
// can be protected without the other.
func (w *window) endPage() {
	w.used = alignUp(w.used, pageSize())
}

// protect makes the pages of released loans, given in order, inaccessible.
func (w *window) protect(loans []*loan) {
	w.endPage()
	for len(loans) > 0 {
		// One call for each run of loans in a chunk: whatever lies between
		// them was released earlier.
		n := 1
		for n < len(loans) && loans[n].chunk == loans[0].chunk {
			n++
		}
		protectRun(loans[:n])
		loans = loans[n:]
	}
}

func protectRun(run []*loan) {
	first, last := run[0], run[len(run)-1]
	c := first.chunk
	from := first.address &^ (pageSize() - 1)
	to := alignUp(last.address+max(last.size, 1), pageSize())
	mustChangePages(protectPages(c.memory[from-c.start() : to-c.start()]))

	protected.Lock()
	if protected.loans == nil {
		protected.loans = NewRing[*loan](historyLength)
		protected.spans = NewRing[span](historyLength)
	}
	protected.spans.PushOverwrite(span{from, to, first.released})
	for _, l := range run {
		l.value = nil
		protected.loans.PushOverwrite(l)
	}
	protected.Unlock()

	for range run {
		c.leave()
	}
}

func (c *chunk) leave() {
	if c.users--; c.users > 0 {
		return
	}
	// Its unused end too, so that the kernel can merge it with its neighbors.
	mustChangePages(protectPages(c.memory))
	protected.Lock()
	defer protected.Unlock()
	protected.retired = append(protected.retired, c)
	protected.retiredBytes += uintptr(len(c.memory))
	for protected.retiredBytes > retiredLimit {
		oldest := protected.retired[0]
		protected.retired = protected.retired[1:]
		protected.retiredBytes -= uintptr(len(oldest.memory))
		mustChangePages(unmapPages(oldest.memory))
	}
}

func mustChangePages(err error) {
	if err != nil {
		panic(fmt.Sprintf("arena: the arenafault guard has run out of memory mappings (%v); use the arenaguard tag instead", err))
	}
}

func protectedLoanAt(address uintptr) *loan {
	protected.Lock()
	defer protected.Unlock()
	if protected.loans == nil {
		return nil
	}
	for i := protected.loans.Len() - 1; i >= 0; i-- {
		if l := *protected.loans.At(i); address-l.address < max(l.size, 1) {
			return l
		}
	}
	return nil
}

// describeProtected says as much as is still known about a faulting address.
func describeProtected(address uintptr) (string, bool) {
	if l := protectedLoanAt(address); l != nil {
		return l.String(), true
	}
	protected.Lock()
	defer protected.Unlock()
	if protected.spans == nil {
		return "", false
	}
	// Oldest first: a later span may cover the pages of an earlier Rewind.
	for i := range protected.spans.Len() {
		if s := protected.spans.At(i); s.from <= address && address < s.to {
			return "memory " + s.released.String(), true
		}
	}
	for _, c := range protected.retired {
		if address-c.start() < uintptr(len(c.memory)) {
			return "memory released long ago", true
		}
	}
	return "", false
}
