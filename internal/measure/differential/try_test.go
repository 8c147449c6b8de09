package differential_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/measure/differential"
)

// An outcome is what a program did, and what the linter said of it.
type outcome struct {
	objects, findings, unknown int
	first                      string // finding
}

func (o outcome) isMiss() bool { return o.objects > 0 && o.findings == 0 }

// buildFlags are the same for the linter as for the run, so that the programs are compiled once.
var buildFlags = []string{"-trimpath", "-gcflags=generated/...=-dwarf=false"}

// try lints and runs programs as one module.
func try(t *testing.T, c *checker.Checker, programs []differential.Program) []outcome {
	t.Helper()
	if *keep != "" {
		if err := os.MkdirAll(*keep, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp(*keep, "programs")
	if err != nil {
		t.Fatal(err)
	}
	if *keep == "" {
		defer os.RemoveAll(dir)
	}
	m, err := differential.WriteModule(dir, programs)
	if err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", slices.Concat([]string{"build"}, buildFlags, []string{"-ldflags=-s -w", "-o", "programs.exe", "."})...)
	// The other cores have modules of their own, and collecting takes a quarter of the compiler's time.
	build.Dir, build.Env = m.Dir, append(os.Environ(), "GOMAXPROCS=1", "GOGC=off", "GOMEMLIMIT=1GiB")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	outcomes := lint(t, c, m, len(programs))
	// The runtime's own work, such as filling a type switch's cache at random, can only add to a count.
	for run := 0; run < 2 || run < 8 && slices.ContainsFunc(outcomes, outcome.isMiss); run++ {
		for i, objects := range measure(t, m, len(programs)) {
			if run == 0 || objects < outcomes[i].objects {
				outcomes[i].objects = objects
			}
		}
	}
	return outcomes
}

// measure returns the number of objects that each program allocates.
func measure(t *testing.T, m differential.Module, programs int) (counts []int) {
	t.Helper()
	run := exec.Command(filepath.Join(m.Dir, "programs.exe"))
	run.Env = append(run.Environ(), "GOGC=off", "GOMAXPROCS=1")
	out, err := run.CombinedOutput()
	for text := range strings.FieldsSeq(string(out)) {
		if count, err := strconv.Atoi(text); err == nil {
			counts = append(counts, count)
		}
	}
	if err != nil || len(counts) != programs {
		t.Fatalf("after %d of %d programs: %v\n%s", len(counts), programs, err, out[max(0, len(out)-2000):])
	}
	return counts
}

// lint counts the findings of each program by where they are, since a contract makes more roots than one.
func lint(t *testing.T, c *checker.Checker, m differential.Module, programs int) []outcome {
	t.Helper()
	result, err := c.Check(t.Context(), checker.Options{Config: buildgraph.Config{Dir: m.Dir, Patterns: []string{"./..."}, Flags: buildFlags}})
	if err != nil {
		t.Fatalf("checking %s: %v", m.Dir, err)
	}
	outcomes := make([]outcome, programs)
	for _, f := range result.Findings {
		i := m.ProgramAt(f.Pos.Filename, f.Pos.Line)
		if i < 0 || f.Kind == finding.Directive {
			t.Fatalf("a finding that no program should have: %v: %s", f.Pos, f.Message)
		}
		outcomes[i].first = cmp.Or(outcomes[i].first, fmt.Sprintf("%s: %s", f.Kind, f.Message))
		if outcomes[i].findings++; f.Kind == finding.Unknown {
			outcomes[i].unknown++
		}
	}
	return outcomes
}
