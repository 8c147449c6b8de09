// Package attribution joins a heap profile with what a search has found. It charges each allocation to a finding,
// to an expression that is tolerated, to a waiver, or to no root at all.
//
// A profile proves nothing, so it takes no finding away. It adds one where a tolerated line allocates too often.
package attribution

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/report/describe"
)

// recorder is the package that records frames. What it allocates is not the game's.
const recorder = "github.com/zeroalloc/zeroalloc/frameprofile"

// A join is the work on one component of a program.
type join struct {
	describe.Describer
	*resolver
	policy   *policy.Policy
	flow     *controlflow.Analysis
	coverage *Coverage

	expressions []*expression
	byLine      map[machine.SourceLine][]*expression
	allows      map[machine.SourceLine][]*directive.OnLines
	atRoot      map[*search.Root][]*expression // of a root that is not the user's code

	// These are by the start of a function.
	deferred map[machine.SourceLine][]*expression // whose calls are made on other lines
	roots    map[machine.SourceLine][]*search.Root
	workers  map[machine.SourceLine]*search.Root // run on another goroutine, at a root's request
	reached  map[machine.SourceLine]*search.Root
	checked  map[machine.SourceLine]bool // reached with something not hidden

	callbacks map[callback]bool
	byRoot    map[*search.Root]*tally
	byWaiver  map[token.Position]*tally
	verdicts  map[*search.Root]bool
}

// Measure adds a profile's figures to the report on a search, which must have the Findings of its Failures and no
// others. It returns what is needed to sum up the whole program.
func Measure(p *heapprofile.Profile, d describe.Describer, pol *policy.Policy, found *search.Result, report *finding.Report) *Coverage {
	j := &join{
		Describer: d, resolver: newResolver(d.Prog, p), policy: pol, flow: controlflow.New(d.Prog), coverage: NewCoverage(p),
		byLine: map[machine.SourceLine][]*expression{}, allows: map[machine.SourceLine][]*directive.OnLines{},
		atRoot: map[*search.Root][]*expression{}, deferred: map[machine.SourceLine][]*expression{},
		roots: map[machine.SourceLine][]*search.Root{}, workers: map[machine.SourceLine]*search.Root{},
		reached: map[machine.SourceLine]*search.Root{}, checked: map[machine.SourceLine]bool{}, callbacks: map[callback]bool{},
		byRoot: map[*search.Root]*tally{}, byWaiver: map[token.Position]*tally{}, verdicts: map[*search.Root]bool{},
	}
	j.coverage.isOwnRecording = slices.ContainsFunc(j.prog.Source.Packages, func(pkg *source.Package) bool {
		return pkg.User && (slices.Contains(p.Modules, pkg.Module) || slices.Contains(p.Modules, ""))
	})
	j.indexOutcomes(found)
	j.indexFunctions(found)
	for i, s := range p.Samples {
		j.charge(&j.coverage.samples[i], s)
	}
	for i := range report.Findings {
		describe.SetMeasured(&report.Findings[i], j.expressions[i].tally.measured(p))
	}
	if p.Frames > 0 && !p.Sampled {
		j.failTolerated(p, report)
	}
	j.measureRoots(p, report.Roots)
	return j.coverage
}

func lineOf(f *machine.Func, line int) machine.SourceLine {
	return machine.SourceLine{Pkg: f.Pkg, Base: f.Base, Line: line}
}

// indexOutcomes lists the expressions that fail first, in the order of their findings.
func (j *join) indexOutcomes(found *search.Result) {
	for _, group := range j.Group(found.Failures) {
		j.expressions = append(j.expressions, &expression{outcomes: group, fails: true})
	}
	for _, group := range j.Group(slices.Concat(found.Tolerated, found.Engine)) {
		j.expressions = append(j.expressions, &expression{outcomes: group})
	}
	for _, e := range j.expressions {
		for _, o := range e.outcomes {
			if body := o.Item.In.Body; body == nil {
				addOnce(j.atRoot, o.At.Root, e)
			} else if _, isDeferred := o.Item.Instr.(*ir.Defer); isDeferred {
				addOnce(j.deferred, body.Of.SourceLine, e)
			} else {
				addOnce(j.byLine, lineOf(body.Of, o.Item.Line), e)
			}
		}
	}
	for it := range found.Waived {
		if it.In.Body != nil && len(it.Allows) > 0 {
			j.allows[lineOf(it.In.Body.Of, it.Line)] = it.Allows
		}
	}
}

func addOnce[K, V comparable](m map[K][]V, key K, v V) {
	if !slices.Contains(m[key], v) {
		m[key] = append(m[key], v)
	}
}

func (j *join) indexFunctions(found *search.Result) {
	for _, root := range j.Roots {
		for _, f := range root.Compiled {
			if !f.IsWrapper() {
				addOnce(j.roots, f.SourceLine, root)
				continue
			}
			for _, fn := range j.prog.SourcesUnder(f.Body()) {
				for _, start := range j.prog.StartsOf(fn) {
					addOnce(j.roots, start, root)
				}
			}
		}
	}
	for _, n := range found.Nodes {
		j.checked[n.Body.Of.SourceLine] = true
	}
	for _, v := range slices.Backward(found.Visits) {
		if v.Node.Body == nil {
			continue
		}
		fn := v.Node.Body.Of.SourceLine
		if j.reached[fn] = v.Root; v.Via.In.Body != nil && (v.Via.IsDynamic() || len(v.Detour) > 0) {
			j.callbacks[callback{lineOf(v.Via.In.Body.Of, v.Via.Line), fn}] = true
		}
		if slices.ContainsFunc(append([]summary.Step{{Via: v.Via}, {Via: v.Last}}, v.Detour...), isSend) {
			j.workers[fn] = v.Root
		}
	}
}

func isSend(step summary.Step) bool {
	if step.Via == nil {
		return false
	}
	switch step.Via.Instr.(type) {
	case *ir.Send, *ir.Select:
		return true
	}
	return false
}

// An entry is where a stack comes under a root.
type entry struct {
	root  *search.Root
	depth int
}

// entries returns each root on a stack, the outermost first. A stack that has none may still work for one: on
// another goroutine, or too deep for the profile to show.
func (j *join) entries(stack []call, isTruncated bool) (all []entry) {
	for i, c := range stack {
		for _, root := range j.roots[c.SourceLine] {
			if !slices.ContainsFunc(all, func(e entry) bool { return e.root == root }) {
				all = append(all, entry{root, i})
			}
		}
	}
	for i := 0; i < len(stack) && all == nil; i++ {
		if root := j.workers[stack[i].SourceLine]; root != nil {
			all = []entry{{root, i}}
		} else if root := j.reached[stack[i].SourceLine]; root != nil && isTruncated {
			all = []entry{{root, i}}
		}
	}
	return all
}

// charge adds a sample to the tallies of its owners.
func (j *join) charge(state *sampleState, s heapprofile.Sample) {
	stack := j.stack(s)
	if len(stack) == 0 {
		return
	}
	size, entries := s.Bytes/max(s.Objects, 1), j.entries(stack, s.Truncated)
	if s.Objects == 0 {
		size = anySize
	}
	isCurrent := j.compare(stack, entries, size)
	*state = sampleState{siteOf(stack, 0), len(entries) > 0, isRecorders(stack)}
	if !isCurrent || !state.isHot || state.isIgnored || s.Objects == 0 {
		return
	}
	cost, charged := finding.Cost{Objects: s.Objects, Bytes: s.Bytes}, map[*tally]bool{}
	kind, _ := j.kinds(stack)
	add := func(t *tally, root *search.Root, cost finding.Cost, from int) {
		if !charged[t] {
			charged[t] = true
			t.add(cost, siteOf(stack, from))
			t.kinds[kind] += cost.Objects
		}
		if !slices.Contains(t.roots, root) {
			t.roots = append(t.roots, root)
		}
	}
	for _, e := range entries {
		add(tallyOf(j.byRoot, e.root), e.root, cost, 0)
		o := j.ownerOf(e.root, stack[e.depth:], size)
		for i, expression := range o.expressions {
			add(&expression.tally, e.root, share(cost, i, len(o.expressions)), e.depth+o.depth+1)
		}
		if d := cmp.Or(o.waiver, o.tolerate); d != nil {
			add(tallyOf(j.byWaiver, j.prog.Source.Position(d.Comment.Pos())), e.root, cost, 0)
		} else if len(o.expressions) == 0 {
			j.suspect(e.root, stack[e.depth:], s)
		}
	}
}

// isRecorders reports whether the recorder made an allocation itself, and not in a frame that it ran.
func isRecorders(stack []call) bool {
	for _, c := range slices.Backward(stack) {
		if prefix := symbolPrefix(c.Name); prefix == recorder {
			return true
		} else if c.isOwn || source.IsTestFile(c.Base) || c.Pkg != nil && !c.Pkg.Standard || c.Pkg == nil && strings.Contains(prefix, ".") {
			break
		}
	}
	return false
}

// share returns the i'th of n equal parts of a cost.
func share(c finding.Cost, i, n int) finding.Cost {
	part := func(total int64) int64 { return (total + int64(n-1-i)) / int64(n) }
	return finding.Cost{Objects: part(c.Objects), Bytes: part(c.Bytes)}
}

// failTolerated adds a finding for each tolerated line that allocates too often: at its busiest expression, and
// at any other that does so alone.
func (j *join) failTolerated(p *heapprofile.Profile, report *finding.Report) {
	isTooOften := func(objects int64) bool { return objects > int64(p.Frames-1)/finding.FramesPerObject }
	lineOf := func(e *expression) token.Position {
		at, _ := j.Position(e.outcomes[0].Item)
		return token.Position{Filename: at.Filename, Line: at.Line}
	}
	tolerated := j.expressions[len(report.Findings):]
	totals, busiest := map[token.Position]int64{}, map[token.Position]*expression{}
	for _, e := range tolerated {
		line := lineOf(e)
		if totals[line] += e.tally.Objects; busiest[line] == nil || e.tally.Objects > busiest[line].tally.Objects {
			busiest[line] = e
		}
	}
	for _, e := range tolerated {
		if line := lineOf(e); isTooOften(e.tally.Objects) || isTooOften(totals[line]) && e == busiest[line] {
			report.Findings = append(report.Findings, j.Measured(e.outcomes, e.tally.measured(p), e.tally.kind()))
			j.recount(e, report)
		}
	}
}

// recount moves an expression that the profile fails from the counts of what passes to those of what fails.
func (j *join) recount(e *expression, report *finding.Report) {
	at, _ := j.Position(e.outcomes[0].Item)
	if o := e.outcomes[0]; o.Site == nil && o.Witness == nil {
		report.Summary.Waived = max(report.Summary.Waived-1, 0)
	} else {
		report.Summary.Tolerated = max(report.Summary.Tolerated-1, 0)
	}
	for i, root := range j.countedRoots(report.Roots) {
		v := &report.Roots[i]
		if !slices.Contains(e.tally.roots, root) {
			continue
		}
		before := len(v.RestsOn)
		v.RestsOn = slices.DeleteFunc(v.RestsOn, func(s finding.Step) bool { return s.Pos == at })
		v.Findings, v.Tolerated = v.Findings+1, v.Tolerated-(before-len(v.RestsOn))
	}
}

// countedRoots returns the roots that some verdicts are on, in their order.
func (j *join) countedRoots(verdicts []finding.Root) []*search.Root {
	if len(verdicts) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.Roots), func(r *search.Root) bool { return !r.Counted })
}

func (j *join) measureRoots(p *heapprofile.Profile, verdicts []finding.Root) {
	for i, root := range j.countedRoots(verdicts) {
		verdicts[i].Measured = tallyOf(j.byRoot, root).measured(p)
		for k, w := range verdicts[i].Waivers {
			verdicts[i].Waivers[k].Measured = tallyOf(j.byWaiver, w.Pos).measured(p)
		}
	}
}
