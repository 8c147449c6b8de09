package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A dynamic call with few targets is followed into all of them, and any other into those that take or release.
const (
	fewTargets = 3
	maxTargets = 16
)

// callees are the functions that a dynamic call may run.
type callees struct {
	all        []callgraph.Callee
	isComplete bool
}

// targets are those that it is followed into.
type targets struct {
	funcs      []*ir.Function
	isComplete bool
	allRelease bool
}

func (f *function) targetsOf(k *call) (t targets) {
	c, ok := f.callees[k.at]
	if !ok {
		c.all, c.isComplete = f.Flow.Callees(k.common, f.fn)
		f.callees[k.at] = c
	}
	knowsArena, takesAll := f.Reach.IsNearArena(f.fn), len(c.all) <= fewTargets || len(c.all) <= maxTargets && f.mayShareView(k)
	t.allRelease = !slices.ContainsFunc(c.all, func(c callgraph.Callee) bool { return !f.Reach.Releases(c.Body) })
	for _, callee := range c.all {
		if takesAll || len(t.funcs) < maxTargets && (t.allRelease || knowsArena && f.matters(callee.Body)) {
			t.funcs = append(t.funcs, callee.Body)
		}
	}
	t.isComplete = c.isComplete && len(c.all) == len(t.funcs)
	return t
}

// callAny runs each function that a dynamic call can be of, and joins the outcomes.
func (f *function) callAny(k *call) (results value) {
	t := f.targetsOf(k)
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
		f.record(k.args[0], read{at: k.at, isDeep: true}, k.at, f.done)
	}
	for _, fn := range t.funcs {
		one := *k
		switch own := valueOf(f.fresh(k.at, fn)); { // each has fields or variables of its own
		case k.owner != nil:
			one.callee = f.bindOwner(k, fn)
		case len(t.funcs) == 1:
		case !k.common.IsInvoke():
			one.callee = own
		case k.isGuess && !slices.ContainsFunc(k.args[0], fact.concernsRelease) && !f.mayShareView(k):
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
	return x.stale != nil || x.obj != nil && (x.obj.kind == taken || x.obj.holdsFollowed)
}

// runJob runs the job of Workers.For. The Workers stand for the arenas of all of them.
func (f *function) runJob(k *call) {
	if len(k.common.Args) != len(k.args) || k.common.StaticCallee() == nil {
		f.skip(k)
		return
	}
	job := &call{at: k.at, common: &ir.CallCommon{Value: k.common.Args[2], Args: k.common.Args[:2]}, args: k.args[:2], callee: k.args[2], guards: k.guards}
	if load, ok := job.common.Value.(*ir.Load); ok {
		if selected, ok := load.X.(*ir.FieldAddr); ok {
			job.owner = selected.X
		}
	}
	if x, ok := job.callee.certain(); !ok || x.obj.fn == nil {
		defer f.mayRefillScratch()
	}
	f.call(job)
}

// bindOwner returns a closure of a job that is kept in a field. It is made at set-up, and what it captures of the
// struct's type is taken to be that struct.
func (f *function) bindOwner(k *call, fn *ir.Function) value {
	closure, bindings := f.made(zeroed, k.at, fn), valueOf(f.fresh(k.at, fn))
	for i, captured := range fn.FreeVars {
		switch owner := typeid.Of(k.owner.Type()); owner {
		case typeid.Of(captured.Type()):
			bindings = bindings.with(field(i), f.value(k.owner))
		case typeid.Of(typeid.Deref(captured.Type())):
			variable := f.made(zeroed, k.at, captured)
			f.memory[variable], bindings = f.value(k.owner), bindings.with(field(i), valueOf(variable))
		}
	}
	f.memory[closure] = bindings
	return valueOf(closure)
}
