package checker

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/report/attribution"
	"github.com/zeroalloc/zeroalloc/internal/report/describe"
	"github.com/zeroalloc/zeroalloc/internal/report/fix"
)

// checkBuild adds the report on one build to a result.
func checkBuild(ctx context.Context, b *buildgraph.Build, kept *cache, o Options, result *Result) (err error) {
	for _, pkg := range b.Packages {
		if pkg.Given {
			result.Packages = append(result.Packages, pkg)
		}
	}
	kept.source = source.NewProgram(b, kept.source)
	kept.indexes.KeepOnly(kept.source)
	prog := &program.Program{Source: kept.source, PackageView: o.PackageView}
	if b.Test && !testsMatter(prog.Source) {
		return prog.Source.Err()
	}
	if kept.code, err = machine.Load(b, kept.code); err != nil {
		return err
	}
	prog.Code = kept.code
	defer func() {
		// A package that did not load looks empty, which the analyses need not survive.
		if failure := prog.Err(); failure != nil {
			err = failure
			_ = recover()
		}
	}()
	pol := policy.New(prog)
	if o.Sized != nil {
		o.Sized(ownSize(prog))
	}
	marks, contracts := pol.Marks(), pol.Contracts()
	var marked []*machine.Func
	for _, m := range marks {
		marked = append(marked, m.Copies...)
	}
	for _, graph := range callgraph.Components(prog, kept.indexes, marked) {
		c := component{prog, graph, pol, o}
		err := c.check(ctx, result,
			slices.DeleteFunc(slices.Clone(marks), func(m *policy.Mark) bool { return !graph.Holds(cmp.Or(m.By, m.Pkg)) }),
			slices.DeleteFunc(slices.Clone(contracts), func(c *policy.Contract) bool { return !graph.Holds(c.Pkg) }))
		if err != nil {
			return err
		}
	}
	result.Findings = append(result.Findings, pol.Faults(sites.Reportable)...)
	result.Findings = append(result.Findings, describe.Unbuilt(prog)...)
	return nil
}

func ownSize(prog *program.Program) (bytes int) {
	for _, pkg := range prog.Source.Packages {
		if prog.IsOwn(pkg.Package) {
			bytes += pkg.Size()
		}
	}
	return bytes
}

// A component is a part of a build that is checked on its own.
type component struct {
	prog   *program.Program
	graph  *callgraph.Graph
	policy *policy.Policy
	Options
}

func (c component) check(ctx context.Context, result *Result, marks []*policy.Mark, contracts []*policy.Contract) error {
	report, hot := c.allocations(ctx, result, marks, contracts)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var fixing sync.WaitGroup // it type-checks packages again, beside the lifetime checks
	fixing.Go(func() { fix.Suggest(c.prog.Source, report.Findings) })
	defer fixing.Wait()
	lifetimes, waived := lifetime.Check(lifetime.Input{Program: c.prog, Flow: c.graph, Policy: c.policy}, hot)
	fixing.Wait()
	report.Findings, report.Summary.Waived = append(report.Findings, lifetimes...), report.Summary.Waived+waived
	result.Add(report)
	return ctx.Err()
}

// allocations searches from the roots. Only hot keeps the search in memory.
func (c component) allocations(ctx context.Context, result *Result, marks []*policy.Mark, contracts []*policy.Contract) (report finding.Report, hot lifetime.Hot) {
	s := search.New(ctx, c.prog, c.graph, c.policy, marks, contracts, c.Options.Options)
	defer s.Close()
	s.KeepCalls = c.Graph
	found := s.Check()
	if ctx.Err() != nil {
		return report, nil
	}
	d := describe.Describer{Searcher: s, AllSites: c.AllSites}
	report = finding.Report{Findings: d.Findings(found.Failures), Summary: d.Summary(found)}
	if c.prog.PackageView { // the package that states a mark reports what sits there
		report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool {
			return slices.ContainsFunc(marks, func(m *policy.Mark) bool {
				return m.By != nil && !m.By.Given && c.prog.Source.Position(m.Comment.Pos()) == f.Pos
			})
		})
	}
	if c.Graph {
		report.Graph = d.CallGraph(found, report.Findings, c.Ranking)
	}
	for _, root := range s.Roots {
		if root.Counted && root.IsUninstantiated() {
			result.uninstantiated[c.prog.Source.Position(root.Pos)] = true
		}
		if c.prog.Source.Build.Test && !root.Counted && root.Mark != nil {
			result.addTestInstance(d.Verdict(root, s.From(root)))
		} else if c.Roots && root.Counted {
			alone := s.From(root)
			report.Roots = append(report.Roots, d.Verdict(root, alone))
			if c.Hot {
				result.Hot = append(result.Hot, d.HotUnder(root, alone)...)
			}
		}
	}
	if c.Profile != nil {
		result.Coverage.Merge(attribution.Measure(c.Profile, d, c.policy, found, &report))
	}
	if c.Explain.IsValid() {
		report.Explanations = d.Explain(found)
	}
	return report, func(in func(*source.Package) bool) (roots, reached []lifetime.Root) { return c.hot(s, found, in) }
}

// addTestInstance adds the verdict on instances of a generic root that only tests make.
func (r *Result) addTestInstance(tested finding.Root) {
	if r.uninstantiated[tested.Pos] {
		delete(r.uninstantiated, tested.Pos)
		r.Summary.Uninstantiated--
	}
	if i := slices.IndexFunc(r.Roots, func(root finding.Root) bool { return root.Pos == tested.Pos }); i >= 0 && (r.Roots[i].Unchecked || r.Roots[i].Findings < tested.Findings) {
		r.Roots[i] = tested
	}
}

// hot returns the roots that have source in the user's packages, and the functions under them in some of those.
func (c component) hot(s *search.Searcher, found *search.Result, in func(*source.Package) bool) (roots, reached []lifetime.Root) {
	seen := map[*ir.Function]bool{}
	for _, r := range s.Roots {
		for _, f := range r.Compiled {
			if !r.Counted || !f.IsWrapper() && !c.prog.IsOwn(f.Pkg) {
				continue
			}
			for _, fn := range c.prog.SourcesUnder(f.Body()) {
				if !seen[fn] && c.prog.IsOwn(c.prog.Source.PackageOf(fn).Package) {
					seen[fn], roots = true, append(roots, lifetime.Root{Func: fn, Label: r.Label})
				}
			}
		}
	}
	for _, f := range s.Reached(found) {
		if c.prog.IsOwn(f.Pkg) && program.HasSource(f) && !f.IsWrapper() && in(c.prog.Home(f)) {
			for _, fn := range c.prog.Sources(f) {
				reached = append(reached, lifetime.Root{Func: fn, Label: source.Label(fn)})
			}
		}
	}
	return roots, reached
}

// testsMatter reports whether the test files of a test binary hold a directive, may release memory, or may
// instantiate a root.
func testsMatter(src *source.Program) bool {
	for _, pkg := range src.Packages {
		for _, file := range pkg.Compiled {
			if pkg.Given && source.IsTestFile(file) && (directive.MayOccur(pkg.Text(file)) || pkg.Spells("Pool") || pkg.Spells("arena")) {
				return true
			}
		}
	}
	return policy.TestsMayInstantiate(src)
}
