package attribution

import (
	"cmp"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// An expression is a site or a call in the user's code that may allocate.
type expression struct {
	outcomes []search.Outcome
	fails    bool // without a profile
	tally    tally
}

// An owner is what an allocation is charged to: expressions that cannot be told apart, or else a waiver.
type owner struct {
	expressions []*expression
	depth       int // of their line in the stack
	waiver      *directive.Placed
	tolerate    *directive.Placed // that lets the expressions pass, or nil
}

// A waived is what the directives on the way down a stack hide.
type waived struct {
	all    *directive.Placed // the outermost that hides every kind
	cold   bool              // which holds even for callbacks that a library has kept
	allows []*directive.Placed
}

// hiding returns the directive that hides one of some kinds, or nil.
func (w waived) hiding(kinds finding.Kinds) *directive.Placed {
	if i := slices.IndexFunc(w.allows, func(d *directive.Placed) bool { return d.Kinds&kinds != 0 }); i >= 0 {
		return w.allows[i]
	}
	return w.all
}

// ownerOf follows a stack down from a root, as the search did. The owner is the user's last expression on it
// that may allocate, unless a waiver comes first. So a callback owns what it allocates, and not the library call
// above it, and a function that is also called from waived code is not charged for those calls.
func (j *join) ownerOf(root *search.Root, stack []call, size int64) (o owner) {
	var w waived
	caller := 0 // the user's last function that is not tolerated
	scope := j.scopeOf(root)
	o.expressions = j.atRoot[root]
	for i, c := range stack {
		if c.Pkg == nil {
			continue
		}
		if c.isOwn {
			if scope = j.policy.Join(scope, j.policy.ScopeOf(j.prog.Home(c.Func))); i > 0 && j.isCheckedCallback(stack[:i+1], w) {
				w = waived{}
			}
		}
		if i > 0 {
			j.enter(&w, c, scope)
		}
		if d := j.policy.Tolerates(c.Func); d != nil && i > 0 && w.all == nil {
			if len(o.expressions) == 0 || o.depth < caller {
				o = owner{expressions: j.toleratedCall(stack[caller:]), depth: caller}
			}
			if o.tolerate == nil && (len(o.expressions) == 0 || !o.expressions[0].fails) {
				o.tolerate = d.Placed
			}
		} else if c.isOwn && j.checked[c.SourceLine] {
			caller = i
		}
		if c.Pkg.Standard && !c.isOwn {
			continue
		}
		above := w.all
		for _, allow := range j.allowsAt(c) {
			if w.allows = append(w.allows, allow.Placed); allow.Kinds&finding.Allocations == finding.Allocations {
				w.all = cmp.Or(w.all, allow.Placed)
			}
		}
		if found := j.expressionsAt(stack[i:], size); above == nil && len(found) > 0 {
			o = owner{expressions: found, depth: i}
		}
	}
	if w.all == nil && len(w.allows) == 0 {
		return o
	}
	_, kinds := j.kinds(stack)
	if len(o.expressions) > 0 && o.expressions[0].outcomes[0].Site != nil {
		kinds = j.kindOfSite(o.expressions[0], stack[o.depth:], size).Set()
	}
	if d := w.hiding(kinds); d != nil {
		return owner{waiver: d}
	} else if len(o.expressions) == 0 {
		return owner{waiver: w.allows[len(w.allows)-1]} // as under an allow of unknown
	}
	return o
}

// kindOfSite returns the kind of a site, or that of an allowed one on its line that explains a stack no worse.
func (j *join) kindOfSite(e *expression, stack []call, size int64) finding.Kind {
	fit := j.fit(e.outcomes[0], stack, size)
	for _, it := range j.allowed[stack[0].sourceLine()] {
		if site := j.Site(it); site != nil {
			if other := j.fit(search.Outcome{Item: it, Site: site}, stack, size); other > fit || other == fit && !e.fails {
				return site.Kind
			}
		}
	}
	return e.outcomes[0].Site.Kind
}

// toleratedCall returns the call on the first line of a stack that leads into tolerated code, where the search has no
// outcome for it: that code is in the user's own modules, or the call is outside the steady state too.
func (j *join) toleratedCall(stack []call) []*expression {
	for _, o := range slices.Concat(j.calls[stack[0].sourceLine()], j.deferredCalls[stack[0].SourceLine]) {
		if !j.mayCall(o.Item, stack[1]) && (!o.Item.IsDynamic() || o.Item.Line != stack[0].line) {
			continue
		}
		if j.byItem[o.Item] == nil {
			j.byItem[o.Item] = &expression{outcomes: []search.Outcome{o}}
			j.expressions = append(j.expressions, j.byItem[o.Item])
		}
		return []*expression{j.byItem[o.Item]}
	}
	return nil
}

// mayCall reports whether a function is among the targets of an item.
func (j *join) mayCall(it *sites.Item, callee call) bool {
	targets := j.Targets(it)
	return targets != nil && slices.ContainsFunc(targets.Edges, func(e *sites.Edge) bool { return callee.is(e.Body.Of) })
}

func (j *join) scopeOf(root *search.Root) (scope *policy.Scope) {
	if root.Mark != nil && root.Mark.By != nil {
		scope = j.policy.ScopeOf(root.Mark.By)
	}
	return scope
}

// enter adds the directive that covers a function.
func (j *join) enter(w *waived, c call, scope *policy.Scope) {
	if d := j.policy.ColdByName(c.Func); d != nil {
		w.all, w.cold = cmp.Or(w.all, d.Placed), true
	} else if d := cmp.Or(j.policy.Cold(c.Func), j.coldLiteral(c)); d != nil {
		w.all, w.cold = cmp.Or(w.all, d), w.cold || c.isOwn
	} else if d := scope.Trust(c.Func); d != nil {
		w.all = cmp.Or(w.all, d.Placed)
	}
}

func (j *join) coldLiteral(c call) *directive.Placed {
	if !c.IsLiteral() || c.Pkg.Standard {
		return nil
	}
	for literal, d := range j.prog.Home(c.Func).Directives().ColdLiterals {
		if at := j.prog.Source.Position(literal.Pos()); at.Line == c.Line && at.Filename == c.path {
			return d
		}
	}
	return nil
}

// allowsAt returns the allows on a line, and on the first line of an expression that the compiler put there.
func (j *join) allowsAt(c call) []*directive.OnLines {
	if items := j.allowed[c.sourceLine()]; items != nil {
		return items[0].Allows
	}
	return j.prog.Home(c.Func).Directives().AllowsAt(c.path, c.line)
}

// A callback is a function that the search entered from a line, with nothing hidden.
type callback struct{ from, fn machine.SourceLine }

// isCheckedCallback reports whether the last function of a stack comes out from under the waivers above it.
func (j *join) isCheckedCallback(stack []call, w waived) bool {
	fn, callers := stack[len(stack)-1], stack[:len(stack)-1]
	if !j.checked[fn.SourceLine] {
		return false
	}
	for i, c := range slices.Backward(callers) {
		if c.isOwn {
			return i < len(callers)-1 && !w.cold || w.all != nil && j.callbacks[callback{c.sourceLine(), fn.SourceLine}]
		}
	}
	return !w.cold
}

// expressionsAt returns the expressions on the first line of a stack that best explain the rest of it.
func (j *join) expressionsAt(stack []call, size int64) (best []*expression) {
	bestFit := 1
	for _, e := range slices.Concat(j.byLine[stack[0].sourceLine()], j.deferred[stack[0].SourceLine]) {
		fit := 0
		for _, o := range e.outcomes {
			fit = max(fit, j.fit(o, stack, size))
		}
		if fit *= 2; e.fails && fit > 0 {
			fit++ // when in doubt, no second expression fails
		}
		if fit > bestFit {
			best, bestFit = nil, fit
		}
		if fit == bestFit {
			best = append(best, e)
		}
	}
	return best
}

// How well an outcome explains an allocation.
const (
	impossible = iota
	unlikely
	possible
	likely
)

func (j *join) fit(o search.Outcome, stack []call, size int64) int {
	_, isDeferred := o.Item.Instr.(*ir.Defer)
	isElsewhere := isDeferred && o.Item.Line != stack[0].line
	if len(stack) == 1 {
		switch {
		case isElsewhere:
			return impossible
		case o.Site == nil || o.Site.Kind == finding.Unknown:
			return unlikely // a wrapper or the runtime may allocate, and is left out of the stack
		case o.Site.Size == 0:
			return possible
		case isSizeClassOf(size, o.Site.Size):
			return likely
		}
		return unlikely
	}
	callee := stack[1]
	if o.Site != nil && o.Site.Call.Callee != nil && callee.is(o.Site.Call.Callee) {
		return likely // such as sync.Pool.Get
	}
	if o.Site != nil && o.Site.Kind != finding.Unknown {
		return impossible
	}
	if j.mayCall(o.Item, callee) {
		if callee.isOwn && j.checked[callee.SourceLine] {
			return impossible // the outcome is about its other targets
		} else if isElsewhere {
			return possible
		}
		return likely
	}
	if o.Site != nil && !isElsewhere {
		return possible
	}
	if o.Item.IsDynamic() && !isElsewhere && !callee.isOwn && !source.IsTestFile(callee.Base) {
		return unlikely
	}
	return impossible
}

// isSizeClassOf reports whether the allocator may take a block of some size for an object. Its classes are
// 16 bytes apart at first, and waste under a quarter later.
func isSizeClassOf(block, object int64) bool {
	return object <= block && block < object+max(16, object/4)
}
