package arenatest

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
)

// A site is the stack of an allocation, as the memory profile has it.
type site [32]uintptr

func profiledSites() map[site]int64 {
	runtime.GC() // the profile shows only what a finished collection has seen
	var records []runtime.MemProfileRecord
	for {
		n, ok := runtime.MemProfile(records, true)
		if ok {
			records = records[:n]
			break
		}
		records = make([]runtime.MemProfileRecord, n+64)
	}
	sites := make(map[site]int64)
	for _, r := range records {
		sites[r.Stack0] += r.AllocObjects
	}
	return sites
}

type measurement struct {
	objects    int64
	chains     map[string]int64
	unprofiled int64
}

// attribute shares out a count of allocations by the change in the profile.
func attribute(mallocs int64, before, after map[site]int64) measurement {
	m := measurement{chains: make(map[string]int64)}
	var profiled int64
	for s, n := range after {
		if n -= before[s]; n == 0 {
			continue
		}
		chain, counted := s.chain()
		if counted {
			profiled += n
		}
		if chain != "" {
			m.chains[chain] += n
			m.objects += n
		}
	}
	m.unprofiled = max(mallocs-profiled, 0)
	m.objects += m.unprofiled
	return m
}

// describe lists the call chains that allocated, the busiest first.
func (m measurement) describe() string {
	order := slices.SortedFunc(maps.Keys(m.chains), func(x, y string) int {
		return cmp.Or(cmp.Compare(m.chains[y], m.chains[x]), cmp.Compare(x, y))
	})
	var out strings.Builder
	const shown = 20
	for _, chain := range order[:min(len(order), shown)] {
		fmt.Fprintf(&out, "\n%d at %s", m.chains[chain], chain)
	}
	if len(order) > shown {
		fmt.Fprintf(&out, "\nand %d more call chains", len(order)-shown)
	}
	if m.unprofiled > 0 {
		fmt.Fprintf(&out, "\n%d not in the profile, which sees one in each 16-byte block of small values without pointers", m.unprofiled)
	}
	return out.String()
}

// runtimeRecordKeepers allocate on the user's goroutine, but for the runtime's
// own caches, which it fills when it sees fit. zeroalloc-lint excuses them too.
var runtimeRecordKeepers = []string{
	"runtime.buildTypeAssertCache",
	"runtime.buildInterfaceSwitchCache",
	"runtime.itabAdd",      // the table of which types implement which interfaces
	"runtime.acquireSudog", // a wait on a channel or a lock
	"time.Sleep",           // the goroutine's timer
}

// chain returns the lines from the allocation up to the frame function, or ""
// for the runtime's own records and background work, such as timers and new
// threads. What the measuring itself allocates is not counted in Mallocs, and is
// "" too.
func (s site) chain() (text string, counted bool) {
	const self = "github.com/zeroalloc/zeroalloc/arena/arenatest."
	var lines []string
	startsGoroutine := false
	frames := runtime.CallersFrames(s[:])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if f.Function == self+"runFrames" || f.Function == self+"measure" {
			break
		}
		if strings.HasPrefix(f.Function, self) {
			return "", false
		}
		if slices.Contains(runtimeRecordKeepers, f.Function) {
			return "", true
		}
		// A go statement allocates on the system stack, with no user frame.
		startsGoroutine = startsGoroutine || f.Function == "runtime.newproc1"
		if f.Function != "" && !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/runtime/") {
			name := f.Function[strings.LastIndex(f.Function, "/")+1:]
			lines = append(lines, fmt.Sprintf("%s:%d (%s)", f.File, f.Line, name))
		}
	}
	if len(lines) == 0 && startsGoroutine {
		return "a go statement", true
	}
	return strings.Join(lines, "\n\tcalled from "), true
}
