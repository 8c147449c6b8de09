//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"sync"
	"unsafe"
	"weak"
)

// held lists the loans with pointers that arenas have yet to release. Its lock
// guards their value and watched fields.
var held = struct {
	sync.Mutex
	loans map[weak.Pointer[loan]]bool
}{loans: make(map[weak.Pointer[loan]]bool)}

func (l *loan) hold() {
	held.Lock()
	defer held.Unlock()
	held.loans[weak.Make(l)] = true
}

// letGoOfLiveLoans leaves it to the user alone to keep unreleased values alive.
// One that the user has dropped, as in the arenas of a Rotation that wait for
// their turn, may well point to released memory, but nobody can follow that
// pointer.
func letGoOfLiveLoans() {
	held.Lock()
	defer held.Unlock()
	for p := range held.loans {
		if l := p.Value(); l != nil {
			l.watched, l.value = weak.Make((*byte)(l.value)), nil
		}
	}
	clear(held.loans)
}

// reclaim undoes hold and letGoOfLiveLoans. It leaves value nil if the memory
// has been collected.
func (l *loan) reclaim() {
	if !collecting || l.wipe == nil {
		return
	}
	held.Lock()
	defer held.Unlock()
	delete(held.loans, weak.Make(l))
	if l.value == nil {
		l.value = unsafe.Pointer(l.watched.Value())
	}
}
