// Package checker checks a program: it is the one analysis behind the command and the analyzers.
package checker

import (
	"context"
	"slices"
	"sync"

	"github.com/zeroalloc/zeroalloc/internal/allocation/walk"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/report/fix"
)

// Options says what to check.
type Options struct {
	buildgraph.Config

	// PackageView is the view of go vet and golangci-lint: only the given package counts as the user's
	// code, and its importers, which are out of sight, may supply values to it.
	PackageView bool

	// Roots asks for Report.Roots, which takes a walk for each root.
	Roots bool

	maxLegs int // lowered by a test
}

// A Result is a report, with what it was made from.
type Result struct {
	finding.Report
	Packages []*buildgraph.Package // the given packages, once for each build that holds them
}

// Check builds and checks the packages. An error means that nothing can be said of them.
func Check(ctx context.Context, o Options) (*Result, error) {
	return buildgraph.WithBuilds(ctx, o.Config, func(builds []*buildgraph.Build) (*Result, error) { return checkBuilds(builds, o) })
}

func checkBuilds(builds []*buildgraph.Build, o Options) (*Result, error) {
	result := new(Result)
	for _, b := range builds {
		for _, pkg := range b.Packages {
			if pkg.Given {
				result.Packages = append(result.Packages, pkg)
			}
		}
		report, err := checkBuild(b, o)
		if err != nil {
			return nil, err
		}
		result.add(report)
	}
	result.Findings = finding.Sort(result.Findings)
	slices.SortStableFunc(result.Roots, func(a, b finding.Root) int { return finding.ComparePos(a.Pos, b.Pos) })
	return result, nil
}

func (r *Result) add(report finding.Report) {
	r.Findings = append(r.Findings, report.Findings...)
	r.Roots = append(r.Roots, report.Roots...)
	r.Summary.Roots += report.Summary.Roots
	r.Summary.Functions += report.Summary.Functions
	r.Summary.Waived += report.Summary.Waived
	r.Summary.Tolerated += report.Summary.Tolerated
	r.Summary.Uninstantiated += report.Summary.Uninstantiated
}

func checkBuild(b *buildgraph.Build, o Options) (report finding.Report, err error) {
	prog := &program.Program{Source: source.NewProgram(b), PackageView: o.PackageView}
	if b.Test && !testsMatter(prog.Source) {
		return report, prog.Source.Err()
	}
	if prog.Code, err = machine.Load(b); err != nil {
		return report, err
	}
	defer func() {
		// A package that did not load looks empty, which the analyses need not survive.
		if failure := prog.Err(); failure != nil {
			err = failure
			_ = recover()
		}
	}()
	pol := policy.New(prog)
	marks := pol.Marks()
	resolver := callgraph.New(prog, sync.OnceValue(func() *machine.Reach {
		var marked []*machine.Func
		for _, m := range marks {
			marked = append(marked, m.Copies...)
		}
		return prog.Code.Reach(marked)
	}))
	walker := walk.New(prog, pol, resolver, marks)
	walker.MaxLegs = o.maxLegs
	if report, err = walker.Check(o.Roots); err != nil {
		return report, err
	}

	hot := func(in func(*source.Package) bool) (roots, reached []lifetime.Root) {
		for _, r := range walker.Roots() {
			roots = append(roots, lifetime.Root(r))
		}
		for _, fn := range walker.Reached(in) {
			reached = append(reached, lifetime.Root{Func: fn, Label: source.Label(fn)})
		}
		return roots, reached
	}
	lifetimes, waived := lifetime.Check(lifetime.Input{Program: prog, Flow: resolver, Policy: pol, Hot: hot})
	report.Summary.Waived += waived
	report.Findings = slices.Concat(report.Findings, lifetimes, pol.Faults(walk.Reportable))
	fix.Suggest(prog.Source, report.Findings)
	return report, nil
}

// testsMatter reports whether the test files of a test binary hold a directive, may release memory, or may
// instantiate a root.
func testsMatter(src *source.Program) bool {
	for _, pkg := range src.Packages {
		for _, file := range pkg.Compiled {
			if pkg.Given && source.IsTestFile(file) && (directive.MayOccur(pkg.Text(file)) || pkg.Mentions("Pool") || pkg.Mentions("arena")) {
				return true
			}
		}
	}
	return policy.TestsMayInstantiate(src)
}
