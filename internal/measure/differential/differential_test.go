package differential_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/format"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/measure/differential"
)

var (
	programCount = flag.Int("programs", 200, "how many programs to generate")
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first program; the others follow it")
	keep         = flag.String("keep", "", "write the modules under this `directory`, and leave them there")
	showAlarms   = flag.Bool("alarms", false, "log the programs that have a finding and did not allocate")
)

// programsPerModule bounds the memory of a long run.
const programsPerModule = 400

func TestNoProgramThatAllocatesIsCalledClean(t *testing.T) {
	var programs []differential.Program
	for i := range *programCount {
		programs = append(programs, differential.Generate(*firstSeed+uint64(i)))
	}
	var allocating, missed, free, alarms int
	for batch := range slices.Chunk(programs, programsPerModule) {
		dir := filepath.Join(cmp.Or(*keep, t.TempDir()), fmt.Sprint("from", batch[0].Seed))
		if err := differential.WriteModule(dir, batch); err != nil {
			t.Fatal(err)
		}
		objects, findings := measure(t, dir, len(batch)), lint(t, dir)
		for i, p := range batch {
			found, checked := findings[p.Root()]
			switch {
			case !checked:
				t.Errorf("seed %d: the linter did not check %s", p.Seed, p.Root())
			case objects[i] > 0:
				allocating++
				if found == 0 {
					missed++
					t.Errorf("seed %d: called clean, but allocated %d objects:\n%s", p.Seed, objects[i], listing(p))
				}
			default:
				free++
				if found > 0 {
					alarms++
					if *showAlarms {
						t.Logf("seed %d: has %d findings, but did not allocate:\n%s", p.Seed, found, listing(p))
					}
				}
			}
		}
	}
	// The inputs do not take every path, so not every such alarm is false.
	t.Logf("%d programs: %d allocated, of which %d were missed; %d did not, of which %d have a finding",
		len(programs), allocating, missed, free, alarms)

	// A linter that reports everything misses nothing, and neither does one that is given nothing to find.
	if len(programs) >= 100 {
		if min(allocating, free) < len(programs)/5 {
			t.Errorf("the programs are lopsided: %d allocate and %d do not", allocating, free)
		}
		if alarms > free/3 {
			t.Errorf("%d of the %d programs that did not allocate have a finding", alarms, free)
		}
	}
}

func TestASeedAlwaysGivesTheSameProgram(t *testing.T) {
	distinct := map[string]bool{}
	for seed := range uint64(100) {
		p := differential.Generate(seed)
		if again := differential.Generate(seed); again != p {
			t.Errorf("seed %d gave two programs:\n%s\n%s", seed, listing(p), listing(again))
		}
		distinct[strings.Map(dropDigit, p.Low+p.High)] = true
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

// measure returns the number of objects that each program allocates. The runtime's own work, such as
// filling a type switch's cache at random, can only add to a count, so it takes the least of several runs.
func measure(t *testing.T, dir string, programs int) []int {
	t.Helper()
	build := exec.Command("go", "build", "-trimpath", "-o", "programs.exe", ".")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	var least []int
	for range 5 {
		run := exec.Command(filepath.Join(dir, "programs.exe"))
		run.Env = append(run.Environ(), "GOGC=off", "GOMAXPROCS=1")
		out, err := run.CombinedOutput()
		counts := strings.Fields(string(out))
		if err != nil || len(counts) != programs {
			t.Fatalf("running %d programs: %v\n%s", programs, err, out)
		}
		for i, text := range counts {
			count, err := strconv.Atoi(text)
			if err != nil {
				t.Fatal(err)
			}
			if i == len(least) {
				least = append(least, count)
			}
			least[i] = min(least[i], count)
		}
	}
	return least
}

// lint returns the number of findings of each root, by name.
func lint(t *testing.T, dir string) map[string]int {
	t.Helper()
	result, err := checker.Check(t.Context(), checker.Options{
		Config: buildgraph.Config{Dir: dir, Patterns: []string{"./..."}, Flags: []string{"-trimpath"}},
		Roots:  true,
	})
	if err != nil {
		t.Fatalf("checking %s: %v", dir, err)
	}
	findings := map[string]int{}
	for _, root := range result.Roots {
		findings[root.Name] = root.Findings
	}
	return findings
}

func listing(p differential.Program) string {
	text := "// Package low:\n\n" + p.Low + "// Its importer:\n\n" + p.High
	if formatted, err := format.Source([]byte(text)); err == nil {
		return string(formatted)
	}
	return text
}
