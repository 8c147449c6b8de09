package differential_test

import (
	"flag"
	"fmt"
	"go/format"
	"iter"
	"maps"
	"math/bits"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/measure/differential"
)

var (
	programCount = flag.Int("programs", 200, "how many programs to generate")
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first program; the others follow it")
	keep         = flag.String("keep", "", "write the modules under this `directory`, and leave them there")
	showAlarms   = flag.Bool("alarms", false, "log the programs that have a finding and did not allocate")
	shrinkCount  = flag.Int("shrink", 3, "how many of the missed programs to shrink and print")
	routes       = differential.AllRoutes
)

func init() {
	flag.Var(&routes, "routes", "the routes to allow: all, or some of "+differential.AllRoutes.String())
}

// programsPerModule bounds the memory of a long run.
const programsPerModule = 1000

// A tally counts the outcomes of programs. The inputs do not take every path, so not every alarm is false.
type tally struct{ allocating, missed, onlyUnknown, free, alarms int }

func (n *tally) add(o outcome) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	count(&n.allocating, o.objects > 0)
	count(&n.missed, o.isMiss())
	count(&n.onlyUnknown, o.objects > 0 && o.findings > 0 && o.findings == o.unknown)
	count(&n.free, o.objects == 0)
	count(&n.alarms, o.objects == 0 && o.findings > 0)
}

func (n tally) String() string {
	return fmt.Sprintf("%d allocated (%d missed, %d only unknown); %d did not (%d with a finding)", n.allocating, n.missed, n.onlyUnknown, n.free, n.alarms)
}

// batches yields the programs of each module. Those that look up a method stay among themselves: with one in
// the build, any func value that reflection touches is unknown, and that finding would hide a missed one.
func batches(yield func([]differential.Program) bool) {
	pending := map[bool][]differential.Program{}
	for i := range uint64(*programCount) {
		p := differential.Generate(*firstSeed+i, routes)
		looksUp := strings.Contains(strings.Join(p.Sources[:], ""), "MethodByName")
		if pending[looksUp] = append(pending[looksUp], p); len(pending[looksUp]) == programsPerModule {
			if !yield(pending[looksUp]) {
				return
			}
			pending[looksUp] = nil
		}
	}
	for _, looksUp := range []bool{false, true} {
		if len(pending[looksUp]) > 0 && !yield(pending[looksUp]) {
			return
		}
	}
}

func TestNoProgramThatAllocatesIsCalledClean(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	var total tally
	var missed []differential.Program
	byRoute := map[differential.Routes]*tally{}
	for route := differential.Routes(1); route < differential.AllRoutes; route <<= 1 {
		byRoute[route] = new(tally)
	}
	record := func(batch []differential.Program, outcomes []outcome) {
		for i, o := range outcomes {
			p := batch[i]
			total.add(o)
			for route, n := range byRoute {
				if p.Routes&route != 0 {
					n.add(o)
				}
			}
			if o.isMiss() {
				missed = append(missed, p)
				t.Errorf("seed %d (%v): called clean, but allocated %d objects", p.ID, p.Routes, o.objects)
			} else if *showAlarms && o.objects == 0 && o.findings > 0 {
				t.Logf("seed %d: did not allocate, but has %s\n%s", p.ID, o.first, listing(p))
			}
		}
		t.Logf("%d programs: %v", total.allocating+total.free, total)
	}
	// Most steps of a module use one core, so each core takes whole modules.
	next, stop := iter.Pull(batches)
	defer stop()
	var lock sync.Mutex
	t.Run("workers", func(t *testing.T) {
		for worker := range runtime.GOMAXPROCS(0) {
			t.Run(fmt.Sprint(worker), func(t *testing.T) {
				t.Parallel()
				var c checker.Checker // it keeps the standard library's source
				for {
					lock.Lock()
					batch, ok := next()
					if lock.Unlock(); !ok {
						return
					}
					outcomes := try(t, &c, batch)
					lock.Lock()
					record(batch, outcomes)
					lock.Unlock()
				}
			})
		}
	})
	for _, route := range slices.Sorted(maps.Keys(byRoute)) {
		if routes&route != 0 {
			t.Logf("%v: %v", route, byRoute[route])
		}
	}
	slices.SortStableFunc(missed, func(a, b differential.Program) int { return a.Size() - b.Size() })
	missed = missed[:min(len(missed), *shrinkCount)]
	for i, p := range shrink(missed, func(batch []differential.Program) []outcome { return try(t, new(checker.Checker), batch) }) {
		t.Logf("seed %d shrinks to:\n%s", missed[i].ID, listing(p))
	}

	// A linter that reports everything misses nothing, and neither does one that is given nothing to find.
	if *programCount >= 100 {
		if min(total.allocating, total.free) < *programCount/5 {
			t.Errorf("the programs are lopsided: %v", total)
		}
		if total.alarms > total.free/3 { // the programs share a module, so one that reflects or casts blurs the rest
			t.Errorf("%d of the %d programs that did not allocate have a finding", total.alarms, total.free)
		}
	}
}

// shrink replaces each missed program by the smallest of its variants that is missed too, until there is none.
// A round tries the variants of all programs together.
func shrink(missed []differential.Program, try func([]differential.Program) []outcome) []differential.Program {
	smallest := slices.Clone(missed)
	settled := make([]bool, len(smallest))
	for {
		var variants []differential.Program
		var origins []int
		for i, p := range smallest {
			if !settled[i] {
				more := p.Smaller(uint64(len(variants)))
				variants, origins = append(variants, more...), append(origins, slices.Repeat([]int{i}, len(more))...)
				settled[i] = true
			}
		}
		if len(variants) == 0 {
			return smallest
		}
		for v, o := range try(variants) {
			if i := origins[v]; o.isMiss() && variants[v].Size() < smallest[i].Size() {
				smallest[i], settled[i] = variants[v], false
			}
		}
	}
}

func TestShrinkingKeepsOnlyWhatMatters(t *testing.T) {
	var programs []differential.Program
	for seed := uint64(0); len(programs) < 5; seed++ {
		if p := differential.Generate(seed, differential.AllRoutes); p.Routes&differential.Goroutines != 0 && p.Size() > 300 {
			programs = append(programs, p)
		}
	}
	for _, p := range shrink(programs, func(batch []differential.Program) []outcome {
		outcomes := make([]outcome, len(batch))
		for i, p := range batch {
			if p.Routes&differential.Goroutines != 0 {
				outcomes[i].objects = 1
			}
		}
		return outcomes
	}) {
		if p.Routes&differential.Goroutines == 0 || p.Size() > 110 {
			t.Errorf("got %d words:\n%s", p.Size(), listing(p))
		}
	}
}

func TestEveryRouteMeetsEveryOther(t *testing.T) {
	pairs := map[differential.Routes]bool{}
	for seed := range uint64(2000) {
		taken := differential.Generate(seed, differential.AllRoutes).Routes
		for a := differential.Routes(1); a < taken; a <<= 1 {
			for b := a << 1; b < taken; b <<= 1 {
				if taken&(a|b) == a|b {
					pairs[a|b] = true
				}
			}
		}
		if p := differential.Generate(seed, 0); p.Routes != 0 {
			t.Fatalf("seed %d takes %v, which is not allowed", seed, p.Routes)
		}
	}
	if n := bits.OnesCount(uint(differential.AllRoutes)); len(pairs) != n*(n-1)/2 {
		t.Errorf("only %d pairs of the %d routes occur in one program", len(pairs), n)
	}
}

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	distinct := map[string]bool{}
	for seed := range uint64(100) {
		p := differential.Generate(seed, differential.AllRoutes)
		if again := differential.Generate(seed, differential.AllRoutes); again.Sources != p.Sources {
			t.Errorf("seed %d gave two programs:\n%s\n%s", seed, listing(p), listing(again))
		}
		distinct[strings.Map(dropDigit, listing(p))] = true
	}
	if len(distinct) < 90 {
		t.Errorf("100 seeds gave only %d programs that differ in more than numbers", len(distinct))
	}
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

func listing(p differential.Program) (text string) {
	for i, title := range slices.Backward([]string{"The main package", "A package that it imports", "A package of another module"}) {
		if p.Sources[i] != "" {
			text += "// " + title + ":\n\n" + p.Sources[i]
		}
	}
	if formatted, err := format.Source([]byte(text)); err == nil {
		return string(formatted)
	}
	return text
}
