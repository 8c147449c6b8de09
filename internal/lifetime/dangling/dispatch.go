package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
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

func (f *function) targetsOf(at ir.CallInstruction) targets {
	t, ok := f.targets[at]
	if ok {
		return t
	}
	callees, isComplete := f.Flow.Callees(at.Common(), f.fn)
	knowsArena := f.Reach.IsNearArena(f.fn)
	t.allRelease = !slices.ContainsFunc(callees, func(c callgraph.Callee) bool { return !f.Reach.Releases(c.Body) })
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
func (f *function) callAny(k *call) (results value) {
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
	if k.common.IsInvoke() && len(t.funcs) > 1 && !k.hasStaleArgument() {
		f.record(k.args[0], read{at: k.at, isDeep: true}, f.done)
	}
	for _, fn := range t.funcs {
		one := *k
		switch own := valueOf(f.fresh(k.at, fn)); { // each has fields or variables of its own
		case len(t.funcs) == 1:
		case !k.common.IsInvoke():
			one.callee = own
		case k.isGuess && !slices.ContainsFunc(k.args[0], fact.concernsRelease):
			one.args = append([]value{own}, k.args[1:]...)
		}
		try(func() value { return f.callFunc(&one, fn) })
	}
	if !t.isComplete {
		try(func() value { return f.skip(k) })
	}
	f.state = after
	return results
}

func (x fact) concernsRelease() bool {
	return x.stale != nil || x.obj != nil && (x.obj.kind == taken || x.obj.holdsArenaMemory)
}
