package attribution

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
)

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
	for _, v := range found.Visits {
		for _, it := range j.Items(v.Node) {
			if it.In.Body != nil && len(it.Allows) > 0 && found.Waived[it] {
				addOnce(j.allowed, lineOf(it.In.Body.Of, it.Line), it)
			}
			if it.In.Body == nil || !it.IsCall() {
				continue
			}
			calls, key := j.calls, lineOf(it.In.Body.Of, it.Line)
			if _, isDeferred := it.Instr.(*ir.Defer); isDeferred {
				calls, key = j.deferredCalls, it.In.Body.Of.SourceLine
			}
			calls[key] = append(calls[key], search.Outcome{At: v, Item: it})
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
