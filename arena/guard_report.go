//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
)

// A finding is what a guard panics with, and what Check returns.
type finding struct {
	text string
}

func (f *finding) Error() string {
	return "arena: " + f.text
}

// summarize returns nil if there are no problems.
func summarize(problems []string) *finding {
	if len(problems) == 0 {
		return nil
	}
	slices.Sort(problems)
	problems = slices.Compact(problems)
	const shown = 10
	if more := len(problems) - shown; more > 0 {
		problems = append(problems[:shown], fmt.Sprintf("and %d more", more))
	}
	return &finding{strings.Join(problems, "\narena: ")}
}

func (l *loan) String() string {
	what := sourceName(l.typ.String())
	if l.count > 1 {
		what = fmt.Sprintf("%d × %s", l.count, what)
	}
	return fmt.Sprintf("%s taken at %s and %v", what, l.taken.userSite(), l.released)
}

func (r *release) String() string {
	text := fmt.Sprintf("released by %s at %s", r.operation, r.stack.userSite())
	if r.frame > 0 {
		text += fmt.Sprintf(" in frame %d", r.frame)
	}
	return text
}

// releasedAt returns the released loan at an address, if it is still on record.
func releasedAt(b *ledger, address uintptr) *loan {
	if l := b.find(address); l != nil {
		return l
	}
	return protectedLoanAt(address)
}

func runGuarded(f func()) error {
	found := catchFinding(f)
	// Drained even after a finding, or the next Check would be blamed for these.
	remaining := inspect(drainLedgers())
	if found != nil {
		return found
	}
	if remaining != nil {
		return remaining
	}
	return nil
}

// runOnWorker turns a fault in f into a panic with its report, which the worker
// then passes on. The processor would otherwise stop the whole program.
func runOnWorker(f func()) {
	if found := catchFinding(f); found != nil {
		panic(found)
	}
}

func catchFinding(f func()) (found *finding) {
	if paging {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	}
	defer func() {
		value := recover()
		switch value := value.(type) {
		case nil:
			return
		case *finding:
			found = value
		case interface{ Addr() uintptr }:
			if what, ok := describeProtected(value.Addr()); ok {
				// The whole stack, since the access is often deep in a library.
				found = &finding{fmt.Sprintf("use at %s of %s\n\n%s", userCallSite(), what, debug.Stack())}
			}
		}
		if found == nil {
			panic(value)
		}
	}()
	f()
	return nil
}
