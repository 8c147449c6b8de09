package bench

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A cost is what one run of a program took, with the programs that it started.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes of the largest process; 0 where that is not known
}

func buildLinter(tb testing.TB) string {
	dir := tb.TempDir()
	run(tb, "../../..", "go", "build", "-buildvcs=false", "-o", dir, "./cmd/zeroalloc-lint")
	return filepath.Join(dir, "zeroalloc-lint")
}

// run returns the cost and the output of a program, which may report findings but must not fail otherwise.
func run(tb testing.TB, dir, program string, args ...string) (cost, string) {
	tb.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || program == "go" || exit.ExitCode() != 1) {
		tb.Fatalf("%s: %v\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	state := cmd.ProcessState
	return cost{wall, state.UserTime() + state.SystemTime(), peakOf(state)}, string(out)
}

// median returns the run with the middle time.
func median(runs []cost) cost {
	slices.SortFunc(runs, func(a, b cost) int { return int(a.wall - b.wall) })
	return runs[len(runs)/2]
}

func (c cost) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.wall.Seconds(), "s")
	b.ReportMetric(c.cpu.Seconds()/c.wall.Seconds(), "cores")
	b.ReportMetric(float64(c.peak)/1e6, "MB")
}
