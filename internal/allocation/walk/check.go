package walk

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Check walks all roots, once. With perRoot, it then walks each on its own, for Report.Roots.
func (w *Walker) Check(perRoot bool) (finding.Report, error) {
	defer w.loader.stop()
	w.MaxLegs = cmp.Or(w.MaxLegs, DefaultMaxLegs)
	var s *search
	var reached []*machine.Func
	for again := true; again; again = w.findUndone(reached) { // an undone claim makes more code matter
		w.beyond, w.legs = map[searchKey]*expedition{}, 0
		if s = w.search(w.roots); w.legs > w.MaxLegs {
			return finding.Report{}, fmt.Errorf("too much to check: the marked functions' calls into libraries reach more than %d functions, "+
				"counted for each call; mark I/O and loading //hot:cold, or check fewer packages at a time", w.MaxLegs)
		}
		reached = w.reached(w.roots, s)
	}
	w.hot, w.MaxLegs = reached, math.MaxInt // the walk for each root goes nowhere new
	report := finding.Report{Findings: w.findings(s)}
	report.Summary = finding.Summary{
		Functions: countFunctions(reached), Waived: w.countPlaces(s.waived, nil), Tolerated: w.countPlaces(s.tolerated, report.Findings),
	}
	for _, r := range w.roots {
		if !r.counted {
			continue
		}
		if report.Summary.Roots++; r.isUninstantiated() {
			report.Summary.Uninstantiated++
		}
		if perRoot {
			report.Roots = append(report.Roots, w.verdict(r))
		}
	}
	return report, nil
}

func (r *root) isUninstantiated() bool { return len(r.compiled) == 0 && len(r.start.items) == 0 }

func (w *Walker) verdict(r *root) finding.Root {
	s := w.search([]*root{r})
	findings := w.findings(s)
	v := finding.Root{
		Name: r.label, Pos: w.prog.Source.Position(r.pos), Steady: r.steady, Unchecked: r.isUninstantiated(),
		Functions: countFunctions(w.reached([]*root{r}, s)), Findings: len(findings), Tolerated: w.countPlaces(s.tolerated, findings),
	}
	if r.contract != nil {
		v.Contract = r.contract.Label
	}
	seen := map[*directive.Placed]bool{}
	for _, d := range s.directives {
		if !seen[d] {
			seen[d] = true
			v.Waivers = append(v.Waivers, finding.Waiver{Pos: w.prog.Source.Position(d.Comment.Pos()), Directive: d.String(), Reason: d.Reason})
		}
	}
	slices.SortFunc(v.Waivers, func(a, b finding.Waiver) int { return finding.ComparePos(a.Pos, b.Pos) })
	return v
}

// countPlaces returns the number of distinct positions among items, less those of findings.
func (w *Walker) countPlaces(items map[*item]bool, except []finding.Finding) int {
	places := map[token.Position]bool{}
	for it := range items {
		at, _ := w.position(it)
		places[at] = true
	}
	for _, f := range except {
		delete(places, f.Pos)
	}
	return len(places)
}

// Reached returns the user's functions, in some packages, that Check came to. It loads their source.
func (w *Walker) Reached(in func(*source.Package) bool) []*ir.Function {
	var funcs []*ir.Function
	for _, f := range w.hot {
		if w.prog.IsOwn(f.Pkg) && program.HasSource(f) && !f.IsWrapper() && in(w.prog.Home(f)) {
			funcs = append(funcs, w.prog.Sources(f)...)
		}
	}
	return funcs
}

// reached returns the functions that a search checked, with the inert ones under them, which it skipped.
func (w *Walker) reached(roots []*root, s *search) []*machine.Func {
	var funcs []*machine.Func
	seenFuncs, seenFrames := map[*machine.Func]bool{}, map[*machine.Body]bool{}
	var visit func(*machine.Body)
	enter := func(f *machine.Func) {
		if _, isLeaf := f.Leaf(); !isLeaf && f.IsAllocationFree() {
			visit(f.Body())
		}
	}
	visit = func(frame *machine.Body) {
		if seenFrames[frame] || w.policy.Cold(frame.Of) != nil {
			return
		}
		if seenFrames[frame] = true; !seenFuncs[frame.Of] {
			seenFuncs[frame.Of] = true
			funcs = append(funcs, frame.Of)
		}
		for _, inner := range frame.Inlined {
			if inner.IsAllocationFree() {
				visit(inner)
			}
		}
		for _, c := range frame.Calls {
			if c.Callee != nil {
				enter(c.Callee)
			}
		}
	}
	for _, r := range roots {
		for _, f := range r.compiled {
			if r.counted {
				enter(f)
			}
		}
	}
	for _, n := range s.checked {
		visit(n.frame)
		for _, f := range n.dispatched {
			enter(f)
		}
	}
	return funcs
}

// countFunctions counts functions as the source has them, without wrappers and copies.
func countFunctions(funcs []*machine.Func) int {
	places := map[machine.SourceLine]bool{}
	for _, f := range funcs {
		if _, isLeaf := f.Leaf(); !isLeaf && !f.IsWrapper() {
			places[f.SourceLine] = true
		}
	}
	return len(places)
}

// findUndone looks in the hot functions for what undoes the claims of the items, and reports whether it
// found any more. It reads only the packages that can name the places in question.
func (w *Walker) findUndone(hot []*machine.Func) bool {
	before := len(w.undone)
	claimed, packages, exported := map[steady.Undo]bool{}, map[string]bool{}, false
	for _, n := range w.nodes {
		for _, it := range n.items {
			for _, claim := range it.claims {
				if place := claim.Unless.Place; place != (steady.Place{}) {
					claimed[claim.Unless], packages[cmp.Or(place.Pkg, n.pkg.Path)] = true, true
					exported = exported || place.Exported
				}
			}
		}
	}
	hot = slices.DeleteFunc(slices.Clone(hot), func(f *machine.Func) bool { return !packages[f.Pkg.Path] && (!exported || f.Pkg.Standard) })
	for _, f := range hot {
		w.loader.ask(f)
	}
	for _, f := range hot {
		for _, fn := range w.prog.Sources(f) {
			for _, undo := range steady.Undoes(fn) {
				if claimed[undo] {
					w.undone[undo] = true
				}
			}
		}
	}
	return len(w.undone) > before
}
