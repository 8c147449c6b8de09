package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type resultKey struct {
	fn    *ir.Function
	index int
}

// result adds what a call can return as its result i.
func (t *trace) result(call *ir.Call, i int) {
	if isParametric(&call.Call) {
		t.mingle(call)
		return
	}
	if source.Builtin(&call.Call) != "" || packageOfCallee(&call.Call) == "runtime" || packageOfCallee(&call.Call) == "reflect" {
		t.lost = true
		return
	}
	if packageOfCallee(&call.Call) == "sync" && strings.HasPrefix(call.Call.StaticCallee().Object().Name(), "Once") {
		t.runOnce(call.Call.Args[0])
		return
	}
	callees, complete := t.r.Callees(&call.Call, call.Parent())
	t.lost = t.lost || !complete
	for _, callee := range callees {
		t.once(resultKey{callee.Body, i}, func() {
			for b := range callee.Body.Returns() {
				ret := b.Control().(*ir.Return)
				t.back(ret.Results[i], ret)
			}
		})
	}
}

// runOnce adds the functions that sync.OnceFunc or its kin is given, in place of the func literal that it
// returns. That allocates nothing itself, and following it would mix up all callers in the program.
func (t *trace) runOnce(given ir.Value) {
	inner := t.r.trace(Value(given))
	t.lost, t.open = t.lost || inner.lost || inner.uncalled || inner.gap != NoGap, t.open || inner.open
	for _, target := range inner.funcs {
		target.Once = true
		t.funcs = append(t.funcs, target)
	}
}

// parameter adds the arguments of all calls of p's function.
func (t *trace) parameter(p *ir.Parameter) {
	fn := p.Parent()
	fromEnd := len(fn.Params) - slices.Index(fn.Params, p)
	lostBefore := t.lost
	sites := t.callers(fn)
	for _, site := range sites {
		if args := site.Common().Args; fromEnd <= len(args) {
			t.back(args[len(args)-fromEnd], site)
		} else {
			t.unbox(p.Type()) // the receiver of an interface call
		}
	}
	f, declared := fn.Object().(*types.Func)
	if !declared || source.IsWrapper(fn) {
		return
	}
	name := "parameter " + p.Name() + " of " + typeid.Short(f)
	if len(sites) == 0 && t.lost == lostBefore && t.r.prog.Source.PackageOf(fn).User {
		t.uncalled = true
		t.forward(p)
		if marked := t.r.prog.Source.IsMarked(fn); marked && f.Exported() && !t.r.isValue(f) {
			t.leaveGap(Uncalled, name)
		} else if marked {
			t.lost = true
		}
	}
	if f.Exported() {
		owner := ""
		if recv := typeid.Receiver(f); recv != nil {
			owner = typeid.Owner(recv)
		}
		t.exported(f.Pkg().Path(), name, owner)
	}
}

// isValue reports whether reachable code uses a declared function other than by calling it.
func (r *Graph) isValue(f *types.Func) bool {
	uses, _ := r.uses(f)
	return slices.ContainsFunc(uses, func(u use) bool { return r.canRun(u.at) })
}

func (r *Graph) uses(f *types.Func) (all []use, ok bool) {
	may := naming(f.Pkg(), f.Name())
	if f.Signature().Recv() != nil {
		may = selecting(f.Name())
	}
	indexes, ok := r.users(f.Pkg().Path(), f.Name(), may, f.Name())
	for _, idx := range indexes {
		all = append(all, idx.funcs[typeid.Func(f)]...)
	}
	return all, ok
}

// invokes returns the interface calls that may run a method, if its type is ever in an interface. It looks
// in the package with a path and in those above it; with no path, everywhere.
func (r *Graph) invokes(f *types.Func, path string) (all []ir.CallInstruction, ok bool) {
	recv := typeid.Receiver(f)
	if recv == nil || !r.reach().IsDynamic(typeid.LinkPath(f.Pkg().Path(), f.Pkg().Name()), recv.Obj().Name()) {
		return nil, true
	}
	indexes, ok := r.users(path, f.Name(), selecting(f.Name()), "."+f.Name())
	for _, idx := range indexes {
		for _, call := range idx.invokes[f.Name()] {
			if typeid.MayMatch(call.Common().Method.Type(), f.Type()) {
				all = append(all, call)
			}
		}
		for _, u := range idx.methodValues[f.Name()] {
			ok = ok && !(typeid.MayMatch(u.value.(*ir.Function).Object().Type(), f.Type()) && r.canRun(u.at))
		}
	}
	return all, ok && !(f.Exported() && r.reach().CallsByName())
}

// lowestCaller returns a package that every interface with a method like f must import, or "".
func lowestCaller(f *types.Func) string {
	if !f.Exported() {
		return f.Pkg().Path()
	}
	for _, vars := range []*types.Tuple{f.Signature().Params(), f.Signature().Results()} {
		for v := range vars.Variables() {
			if named, ok := types.Unalias(typeid.Deref(v.Type())).(*types.Named); ok && named.Obj().Pkg() == f.Pkg() {
				return f.Pkg().Path()
			}
		}
	}
	return ""
}

// callers returns the reachable calls of fn. The trace is lost if there may be others.
func (t *trace) callers(fn *ir.Function) []ir.CallInstruction {
	var sites []ir.CallInstruction
	seen := map[ir.Value]bool{}
	f, declared := fn.Object().(*types.Func)
	switch {
	case fn.Parent() != nil:
		sites = t.callsOf(fn, seen)
	case !declared || source.IsWrapper(fn):
		t.lost = true
	default:
		uses, usesOK := t.r.uses(f)
		invokes, invokesOK := t.r.invokes(f, lowestCaller(f))
		t.lost = t.lost || !usesOK || !invokesOK
		for _, u := range uses {
			if t.r.canRun(u.at) {
				sites = append(sites, t.callsThrough(u.value, u.at, seen)...)
			}
		}
		for _, call := range invokes {
			if t.r.canRun(call) {
				sites = append(sites, call)
			}
		}
	}
	return sites
}

// callsOf returns the calls of a func value, as long as it is only called, and handed to other functions.
func (t *trace) callsOf(v ir.Value, seen map[ir.Value]bool) (sites []ir.CallInstruction) {
	if seen[v] {
		return nil
	}
	seen[v] = true
	for _, instr := range *v.Referrers() {
		sites = append(sites, t.callsThrough(v, instr, seen)...)
	}
	return sites
}

func (t *trace) callsThrough(v ir.Value, instr ir.Instruction, seen map[ir.Value]bool) (sites []ir.CallInstruction) {
	switch instr := instr.(type) {
	case *ir.MakeClosure:
		if instr.Fn != v || source.IsWrapper(v.(*ir.Function)) && carries(instr.Bindings[0].Type()) {
			t.lost = true
		}
		return t.callsOf(instr, seen)
	case *ir.ChangeType, *ir.Phi:
		return t.callsOf(instr.(ir.Value), seen)
	case *ir.BinOp, *ir.BlankStore:
	case ir.CallInstruction:
		call := instr.Common()
		if call.Value == v {
			sites = append(sites, instr)
		}
		if !slices.Contains(call.Args, v) {
			break
		}
		callees, complete := t.r.Callees(call, instr.Parent())
		t.lost = t.lost || !complete
		for _, callee := range callees {
			for i, arg := range call.Args {
				if arg == v {
					sites = append(sites, t.callsOf(paramFor(callee.Body, call, i), seen)...)
				}
			}
		}
	default:
		t.lost = true
	}
	return sites
}

// canRun reports whether an instruction is in reachable code.
func (r *Graph) canRun(instr ir.Instruction) bool {
	return r.IsReachable(instr.Parent()) && !source.IsCompiledOut(instr.Block())
}

// IsReachable reports whether a function with source can run. The machine code says so of most. One that
// is always inlined leaves no trace there, so for the rest it looks for a reachable caller in the source.
func (r *Graph) IsReachable(fn *ir.Function) bool {
	fn = source.Outermost(fn)
	if known, ok := r.reachable[fn]; ok {
		return known
	}
	pending, seen := []*ir.Function{fn}, map[*ir.Function]bool{fn: true}
	for i := 0; i < len(pending); i++ {
		users, reachable := r.usersOf(pending[i])
		if reachable {
			r.reachable[fn] = true
			return true
		}
		for _, user := range users {
			if user = source.Outermost(user); !seen[user] {
				seen[user] = true
				pending = append(pending, user)
			}
		}
	}
	for _, unreached := range pending {
		r.reachable[unreached] = false
	}
	return false
}

// usersOf returns the functions that refer to fn, unless it is known to be reachable without them.
func (r *Graph) usersOf(fn *ir.Function) (users []*ir.Function, reachable bool) {
	if known, ok := r.reachable[fn]; ok {
		return nil, known
	}
	f, declared := fn.Object().(*types.Func)
	if !declared || source.IsWrapper(fn) || f.Name() == "init" || r.reach().IsLibrary(r.prog.Source.PackageOf(fn).Package) ||
		slices.ContainsFunc(r.prog.Compiled(fn), r.reach().Holds) {
		return nil, true
	}
	uses, ok := r.uses(f)
	for _, u := range uses {
		users = append(users, u.at.Parent())
	}
	// The compiler may have resolved an interface call, and then inlined it.
	if recv := typeid.Receiver(f); recv != nil && !r.prog.Source.PackageOf(fn).Standard {
		invokes, _ := r.invokes(f, f.Pkg().Path())
		for _, call := range invokes {
			users = append(users, call.Parent())
		}
	}
	return users, !ok
}

// Instances returns where the source names instances of a generic function or method. They are not
// complete if it can be reached without being named, through an interface.
func (r *Graph) Instances(f *types.Func) (instances []Target, complete bool) {
	uses, complete := r.uses(f)
	for _, u := range uses {
		instances = append(instances, Target{Func: u.value.(*ir.Function), At: u.at})
	}
	recv := typeid.Receiver(f)
	return instances, complete && (recv == nil || !r.reach().IsDynamic(typeid.LinkPath(f.Pkg().Path(), f.Pkg().Name()), recv.Obj().Name()))
}
