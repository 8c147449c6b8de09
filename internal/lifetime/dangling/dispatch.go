package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/flow"
)

// A dynamic call with few targets is followed into all of them, and any other into those that take or release.
const (
	fewTargets = 3
	maxTargets = 16
)

// targets are the functions that a dynamic call is followed into.
type targets struct {
	funcs      []*ir.Function
	isComplete bool
	allRelease bool
}

func (f *frame) targetsOf(at ir.CallInstruction) targets {
	t, ok := f.targets[at]
	if ok {
		return t
	}
	callees, isComplete := f.Flow.Callees(at.Common(), f.fn)
	knowsArena := f.Reach.IsNearArena(f.fn)
	t.allRelease = !slices.ContainsFunc(callees, func(c flow.Callee) bool { return !f.Reach.Releases(c.Body) })
	for _, c := range callees {
		if len(callees) <= fewTargets || len(t.funcs) < maxTargets && (t.allRelease || knowsArena && f.matters(c.Body)) {
			t.funcs = append(t.funcs, c.Body)
		}
	}
	t.isComplete = isComplete && len(callees) == len(t.funcs)
	f.targets[at] = t
	return t
}

// callAny runs each function that a dynamic call can be of, and joins the outcomes.
func (f *frame) callAny(k *call) (results value) {
	t := f.targetsOf(k.at)
	if len(t.funcs) == 0 {
		return f.skip(k)
	}
	k.isGuess = !t.allRelease
	before := f.state
	var after *state
	try := func(run func() value) {
		f.state = before.clone()
		if results = f.join(results, run()); after == nil {
			after = f.state
		} else {
			f.merge(after, f.state)
		}
	}
	for _, fn := range t.funcs {
		one := *k
		if len(t.funcs) > 1 && !k.common.IsInvoke() { // each has variables of its own
			one.callee = valueOf(f.fresh(k.at, fn))
		}
		try(func() value { return f.callFunc(&one, fn) })
	}
	if !t.isComplete {
		try(func() value { return f.skip(k) })
	}
	f.state = after
	return results
}
