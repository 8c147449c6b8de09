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

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/finding"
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
	allowed     map[machine.SourceLine][]*sites.Item
	calls       map[machine.SourceLine][]search.Outcome // all, also those that pass
	byItem      map[*sites.Item]*expression             // made of those calls
	atRoot      map[*search.Root][]*expression          // of a root that is not the user's code

	// These are by the start of a function.
	deferred      map[machine.SourceLine][]*expression // whose calls are made on other lines
	deferredCalls map[machine.SourceLine][]search.Outcome
	roots         map[machine.SourceLine][]*search.Root
	workers       map[machine.SourceLine]*search.Root // run on another goroutine, at a root's request
	reached       map[machine.SourceLine]*search.Root
	checked       map[machine.SourceLine]bool // reached with something not hidden

	callbacks map[callback]bool
	byRoot    map[*search.Root]*tally
	byWaiver  map[rootWaiver]*tally
	verdicts  map[*search.Root]bool
}

// A rootWaiver is a directive, as the verdict on one root lists it.
type rootWaiver struct {
	root *search.Root
	pos  token.Position
}

// Measure adds a profile's figures to the report on a search, which must have the Findings of its Failures and no
// others. It returns what is needed to sum up the whole program.
func Measure(p *heapprofile.Profile, d describe.Describer, pol *policy.Policy, found *search.Result, report *finding.Report) *Coverage {
	j := &join{
		Describer: d, resolver: newResolver(d.Prog, p), policy: pol, flow: controlflow.New(d.Prog), coverage: NewCoverage(p),
		byLine: map[machine.SourceLine][]*expression{}, allowed: map[machine.SourceLine][]*sites.Item{},
		calls: map[machine.SourceLine][]search.Outcome{}, deferredCalls: map[machine.SourceLine][]search.Outcome{}, byItem: map[*sites.Item]*expression{},
		atRoot: map[*search.Root][]*expression{}, deferred: map[machine.SourceLine][]*expression{},
		roots: map[machine.SourceLine][]*search.Root{}, workers: map[machine.SourceLine]*search.Root{},
		reached: map[machine.SourceLine]*search.Root{}, checked: map[machine.SourceLine]bool{}, callbacks: map[callback]bool{},
		byRoot: map[*search.Root]*tally{}, byWaiver: map[rootWaiver]*tally{}, verdicts: map[*search.Root]bool{},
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
			add(tallyOf(j.byWaiver, rootWaiver{e.root, j.prog.Source.Position(d.Comment.Pos())}), e.root, cost, 0)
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
