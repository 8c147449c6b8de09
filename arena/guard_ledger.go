//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"unsafe"
	"weak"
)

const (
	// poison fills released values that hold no pointers. The others are zeroed.
	poison = 0xDB

	// generationSize bounds the ledger of an owner that is never Reset.
	generationSize = 1 << 14
)

// A ledger lists one owner's released heap objects until they are inspected.
// The wait of one generation gives the program time to overwrite its fields.
type ledger struct {
	recent, older []*loan
}

// ledgers holds those that are not empty, for Check. Its lock guards them too.
var ledgers = struct {
	sync.Mutex
	pending map[*ledger]bool
}{pending: make(map[*ledger]bool)}

func (b *ledger) add(l *loan) {
	if l.wipe != nil {
		l.wipe(l.value)
	} else {
		memory := l.bytes()
		for i := range memory {
			memory[i] = poison
		}
	}
	ledgers.Lock()
	defer ledgers.Unlock()
	b.recent = append(b.recent, l)
	ledgers.pending[b] = true
}

// afterRelease inspects the loans that are due, and panics on a finding.
func (b *ledger) afterRelease(endOfFrame bool) {
	var due []*loan
	ledgers.Lock()
	if strict {
		due, b.recent = b.recent, nil
	} else if endOfFrame || len(b.recent) >= generationSize {
		due, b.older, b.recent = b.older, b.recent, nil
	}
	if len(b.older)+len(b.recent) == 0 {
		delete(ledgers.pending, b)
	}
	ledgers.Unlock()
	if f := inspect(due); f != nil {
		panic(f)
	}
}

func (b *ledger) find(address uintptr) *loan {
	if b == nil {
		return nil
	}
	ledgers.Lock()
	defer ledgers.Unlock()
	for _, l := range slices.Concat(b.recent, b.older) {
		if l.address == address {
			return l
		}
	}
	return nil
}

func drainLedgers() []*loan {
	ledgers.Lock()
	defer ledgers.Unlock()
	var all []*loan
	for b := range ledgers.pending {
		all = append(append(all, b.older...), b.recent...)
		b.older, b.recent = nil, nil
	}
	clear(ledgers.pending)
	return all
}

// inspect lets go of released loans, and reports those that were written to
// since or that something else still points to.
func inspect(loans []*loan) *finding {
	var problems []string
	watched := make([]weak.Pointer[byte], len(loans))
	for i, l := range loans {
		if l.written() {
			problems = append(problems, "write to "+l.String())
		} else if collecting {
			watched[i] = weak.Make((*byte)(l.value))
		}
		l.value, l.wipe = nil, nil
	}
	if collecting && len(loans) > 0 {
		runtime.GC()
	}
	if slices.ContainsFunc(watched, func(p weak.Pointer[byte]) bool { return p.Value() != nil }) {
		letGoOfLiveLoans()
		runtime.GC()
	}
	for i, l := range loans {
		if watched[i].Value() != nil {
			problems = append(problems, "a pointer remains to "+l.String())
		}
	}
	return summarize(problems)
}

func (l *loan) written() bool {
	fill := []byte{poison}
	if l.wipe != nil {
		fill[0] = 0
	}
	return bytes.Count(l.bytes(), fill) != int(l.size)
}

func (l *loan) bytes() []byte {
	return unsafe.Slice((*byte)(l.value), l.size)
}
