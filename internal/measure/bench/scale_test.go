package bench

import (
	"fmt"
	"strings"
	"testing"
)

var shapes = []struct {
	name     string
	generate func(int) module
	small    int
	funcs    func(n int) int // that are generated and reached; nil if the shape leads into a library
}{
	{"packages", packages, 20, func(n int) int { return 72 * n }},
	{"roots", roots, 1000, func(n int) int { return n }},
	{"chain", chain, 1000, func(n int) int { return n }},
	{"diamonds", diamonds, 500, func(n int) int { return 2*n - 1 }},
	{"counters", counters, 20, func(n int) int { return 50 * n }},
	{"interpreter", interpreter, 50, func(n int) int { return n }},
	{"encoder", encoder, 200, func(int) int { return 1 }},
	{"callbacks", callbacks, 300, func(n int) int { return n + 2 }},
	{"logging", logging, 100, nil},
}

// lint checks a generated module, and fails unless all of it was walked: to its one finding, or else
// to the box and the library call of each of n roots.
func lint(tb testing.TB, linter, dir string, n int, funcs func(int) int) cost {
	tb.Helper()
	const shared = 3 // Frame, Spawn and Update
	c, out := run(tb, dir, linter, "./...")
	want := fmt.Sprintf(", %d findings,", 2*n+1)
	if funcs != nil {
		want = fmt.Sprintf(", %d functions checked, 1 finding,", funcs(n)+shared)
	}
	if !strings.Contains(out, want) {
		tb.Fatalf("want%s but got\n%s", want, out)
	}
	return c
}

func TestShapesAreWalkedWhole(t *testing.T) {
	linter := buildLinter(t)
	for _, shape := range shapes {
		n := shape.small / 5
		lint(t, linter, shape.generate(n).write(t), n, shape.funcs)
	}
}

// BenchmarkScale compares each shape with ten times as much of it, with the build cache warm.
func BenchmarkScale(b *testing.B) {
	linter := buildLinter(b)
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			var lints []func() cost
			for _, n := range []int{shape.small, 10 * shape.small} {
				dir := shape.generate(n).write(b)
				lints = append(lints, func() cost { return lint(b, linter, dir, n, shape.funcs) })
				lints[len(lints)-1]()
			}
			var smalls, larges []cost
			for b.Loop() {
				smalls, larges = append(smalls, lints[0]()), append(larges, lints[1]())
			}
			small, large := median(smalls), median(larges)
			large.report(b)
			b.ReportMetric(large.wall.Seconds()/small.wall.Seconds(), "x-time")
			b.ReportMetric(float64(large.peak)/float64(max(small.peak, 1)), "x-memory")
		})
	}
}

// BenchmarkMillionLines checks a module in which every function is hot. Compiling it takes minutes.
func BenchmarkMillionLines(b *testing.B) {
	const n = 1000
	linter, m := buildLinter(b), packages(n)
	dir := m.write(b)
	run(b, dir, "go", "list", "-export", "./...")
	var runs []cost
	for b.Loop() {
		runs = append(runs, lint(b, linter, dir, n, shapes[0].funcs))
	}
	median(runs).report(b)
	b.ReportMetric(float64(m.lines()), "lines")
}

// BenchmarkHTTP checks a root that runs a whole server and client, against go vet with its cache warm.
func BenchmarkHTTP(b *testing.B) {
	const dir = "testdata/web"
	linter := buildLinter(b)
	run(b, dir, linter, ".")
	run(b, dir, "go", "vet", ".")
	var vets, lints []cost
	for b.Loop() {
		vet, _ := run(b, dir, "go", "vet", ".")
		lint, out := run(b, dir, linter, ".")
		if vets, lints = append(vets, vet), append(lints, lint); !strings.Contains(out, "(hot via Serve") {
			b.Fatalf("no findings:\n%s", out)
		}
	}
	median(lints).report(b)
	b.ReportMetric(median(lints).wall.Seconds()/median(vets).wall.Seconds(), "x-vet")
}
