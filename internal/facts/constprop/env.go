package constprop

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/types/typeutil"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Env is a function in one context.
type Env struct {
	Fn    *ir.Function
	Types *Instance

	world   *World
	context *Context
	results []Value       // nil until they are asked for
	live    []bool        // by block; nil until solved
	skipped []edge        // between live blocks, but never taken
	taken   map[edge]bool // only while solving

	depth    int8 // of calls that are evaluated for their results, from the function that is being checked
	isCoarse bool
	fitting  map[*ir.Call]bool // see AppendFits

	mindsRoom *bool // nil until FittingAppends asks

	// What Forget drops.
	values   map[ir.Value]*Value // nil for the zero Value
	prover   *proof.Prover
	builtins *builtinCalls
}

type edge struct{ from, to *ir.BasicBlock }

// solve finds the edges that can be taken. It starts with none and adds those that the values so far
// allow, until nothing changes, so a loop that is never entered adds nothing to the values it would change.
func (e *Env) solve() {
	if e.live != nil {
		return
	}
	e.taken, e.live = make(map[edge]bool, len(e.Fn.Blocks)*3/2), make([]bool, len(e.Fn.Blocks))
	e.live[0] = true
	if e.Fn.Recover != nil {
		e.live[e.Fn.Recover.Index] = true
	}
	order := reversePostorder(e.Fn)
	for first, again := true, true; again; first = false {
		again = false
		clear(e.values)
		visited := make([]bool, len(e.live))
		for _, b := range order {
			if visited[b.Index] = true; !e.live[b.Index] {
				continue
			}
			for _, next := range e.successors(b) {
				if !e.taken[edge{b, next}] {
					e.taken[edge{b, next}], e.live[next.Index] = true, true
					again = again || visited[next.Index] || !first // a loop may have used the old values
				}
			}
		}
	}
	for _, b := range order {
		for _, next := range b.Succs {
			if e.live[b.Index] && e.live[next.Index] && !e.taken[edge{b, next}] {
				e.skipped = append(e.skipped, edge{b, next})
			}
		}
	}
	e.taken, e.values = nil, nil
}

// isTaken reports whether control can pass from one block to another.
func (e *Env) isTaken(from, to *ir.BasicBlock) bool {
	if e.taken != nil {
		return e.taken[edge{from, to}]
	}
	return e.live[from.Index] && e.live[to.Index] && !slices.Contains(e.skipped, edge{from, to})
}

// IsTaken reports whether control can pass from one block to another.
func (e *Env) IsTaken(from, to *ir.BasicBlock) bool {
	e.solve()
	return e.isTaken(from, to)
}

// Forget frees what can be worked out again, which is more than the function's IR takes. The answers to a
// series of questions that starts after it do not depend on those before.
func (e *Env) Forget() { e.values, e.prover, e.builtins = nil, nil, nil }

func reversePostorder(fn *ir.Function) []*ir.BasicBlock {
	order, seen := make([]*ir.BasicBlock, 0, len(fn.Blocks)), make([]bool, len(fn.Blocks))
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if b != nil && !seen[b.Index] {
			seen[b.Index] = true
			for _, next := range b.Succs {
				visit(next)
			}
			order = append(order, b)
		}
	}
	visit(fn.Recover)
	visit(fn.Blocks[0])
	slices.Reverse(order)
	return order
}

func (e *Env) successors(b *ir.BasicBlock) []*ir.BasicBlock {
	switch control := b.Control().(type) {
	case *ir.If:
		if c := e.value(control.Cond).Const; c != nil && constant.BoolVal(c) {
			return b.Succs[:1]
		} else if c != nil {
			return b.Succs[1:]
		}
	case *ir.ConstantSwitch:
		var possible []*ir.BasicBlock
		otherwise := -1
		for i, cond := range control.Conds {
			if cond == nil {
				otherwise = i
			} else if equal, ok := e.compare(control.Tag, token.EQL, cond); !ok {
				possible = append(possible, b.Succs[i])
			} else if equal {
				return append(possible, b.Succs[i])
			}
		}
		if otherwise >= 0 {
			return append(possible, b.Succs[otherwise])
		}
	}
	return b.Succs
}

// IsLive reports whether a block can run.
func (e *Env) IsLive(b *ir.BasicBlock) bool {
	e.solve()
	return e.live[b.Index]
}

// IsCoarse reports whether e comes of Env.Coarse.
func (e *Env) IsCoarse() bool { return e.isCoarse }

// Value returns what is known of v.
func (e *Env) Value(v ir.Value) Value {
	e.solve()
	return e.value(v)
}

// Prover returns the prover for the function in this context.
func (e *Env) Prover() *proof.Prover {
	if e.prover == nil {
		e.solve()
		src := e.world.src
		home := src.PackageOf(e.Fn)
		isUsers := home != nil && home.User && !home.Standard
		isSized := slices.ContainsFunc(e.context.Args, func(v Value) bool { return v.Bounds != nil && v.Bounds.Value == proof.Unbounded().Value })
		e.prover = proof.New(e.Fn, proof.Context{
			Cache: e.world.proofs[isSized],
			Callees: func(call *ir.CallCommon, within *ir.Function) (bodies []*ir.Function, complete bool) {
				if src.PackageOf(within) == nil {
					return nil, false
				}
				callees, complete := e.world.graph.Callees(call, within)
				for _, callee := range callees {
					bodies = append(bodies, callee.Body)
				}
				return bodies, complete
			},
			Brief: !isUsers || e.isLargeAndSpecial(),
			Param: func(p *ir.Parameter) proof.Bounds { return boundsOf(e.param(p)) },
			Taken: e.isTaken,
			Variable: func(v *ir.Global) *proof.Bounds {
				if !isUsers {
					return nil
				}
				return e.world.fixedSize(v)
			},
			Body: func(fn *ir.Function) *ir.Function {
				if inRuntime(fn) {
					return nil
				}
				return src.Body(fn)
			},
			// A library's proofs stay within its package, unless its caller has sized a buffer for it.
			Skips: func(callee *ir.Function) bool {
				return !isUsers && !isSized && (home == nil || home.Standard || src.PackageOf(callee) != home)
			},
			Sizes: src.Sizes,
		})
	}
	return e.prover
}

// largeFunction is the number of blocks from which only a function's general context gets a whole budget.
const largeFunction = 24

func (e *Env) isLargeAndSpecial() bool { return len(e.Fn.Blocks) >= largeFunction && e != e.general() }

// general returns the function in the context that says nothing.
func (e *Env) general() *Env { return e.world.Env(e.Fn, Context{}) }

// AppendFits reports whether an append is proved never to grow its slice. A large function may have many
// contexts, so what holds in all is worked out once for all its appends, and the rest gets a brief try.
func (e *Env) AppendFits(call *ir.Call) bool {
	general := e.general()
	if len(e.Fn.Blocks) < largeFunction || e.world.src.PackageOf(e.Fn).Tier() != source.User {
		return e.Prover().AppendFits(call)
	}
	if general.fitting == nil {
		general.Forget()
		general.fitting = map[*ir.Call]bool{}
		for _, other := range general.callsOf("append") {
			general.fitting[other] = general.IsLive(other.Block()) && general.Prover().AppendFits(other)
		}
		general.Forget()
	}
	return general.fitting[call] || e != general && e.Prover().AppendFits(call)
}

func inRuntime(fn *ir.Function) bool {
	return fn.Object() != nil && fn.Object().Pkg() != nil && fn.Object().Pkg().Path() == "runtime"
}

func (e *Env) param(p *ir.Parameter) Value {
	if i := slices.Index(e.Fn.Params, p); i >= 0 && len(e.context.Args) > 0 {
		return e.context.Args[i]
	}
	return Value{}
}

// boundsOf returns what the prover may assume of a value.
func boundsOf(v Value) proof.Bounds {
	b := proof.Unbounded()
	switch {
	case v.Bounds != nil:
		b = *v.Bounds
	case v.Nil == IsNil:
		b.Len = proof.Interval{}
	case v.Const == nil:
	case v.Const.Kind() == constant.String:
		n := int64(len(constant.StringVal(v.Const)))
		b.Len = proof.Interval{Min: n, Max: n}
	case v.Const.Kind() == constant.Int:
		if n, exact := constant.Int64Val(v.Const); exact {
			b.Value = proof.Interval{Min: n, Max: n}
		}
	}
	return b
}

// Argument returns what a callee may assume of v, which is an argument of call.
func (e *Env) Argument(v ir.Value, call ir.Instruction) Value {
	arg := e.Value(v)
	if arg.Func == nil && arg.Type == nil && arg.Nil != IsNil && !arg.HasOrigin() && isDispatched(v.Type()) {
		arg.Origin = callgraph.ValueOrigin(v)
	}
	if e.isCoarse {
		return arg.coarse()
	}
	given := arg.Bounds
	_, isParameter := v.(*ir.Parameter)
	if size := sizeOfCut(v); size != nil {
		arg.Bounds = size
	} else if arg.Const == nil && arg.Nil != IsNil && hasLength(v.Type()) && e.MayBeBounded(v) && (!isParameter || e.isMeasured(v)) {
		b, unknown := e.Prover().Bounds(v, call), proof.Unbounded()
		if b.Value = unknown.Value; b.Len.Max < unknown.Len.Max || b.Room > 0 {
			arg.Bounds = &b
		}
	}
	if arg.Const == nil && arg.Bounds == nil {
		if r := e.rangeOf(v); r != nil && r.Max != math.MaxInt64 {
			arg.Bounds = &proof.Bounds{Value: *r, Len: proof.Unbounded().Len}
		}
	}
	if arg.Bounds != nil && (given == nil || *given != *arg.Bounds) {
		if age := e.ageOfOperands(v, map[ir.Value]bool{}); age > 0 {
			arg.age = age + ageOfBounds
		}
	}
	return arg
}

// ageOfOperands returns the age of the oldest parameter that v may be computed from.
func (e *Env) ageOfOperands(v ir.Value, seen map[ir.Value]bool) (age uint8) {
	const limit = 64
	if v == nil || seen[v] {
		return 0
	}
	seen[v] = true
	instr, isComputed := v.(ir.Instruction)
	switch {
	case len(seen) > limit:
		for _, arg := range e.context.Args {
			age = max(age, arg.age)
		}
	case isComputed:
		for _, operand := range instr.Operands(nil) {
			age = max(age, e.ageOfOperands(*operand, seen))
		}
	}
	return max(age, e.value(v).age)
}

// isDispatched reports whether values of type t, or its elements, can be called or have methods called.
// Errors are left out: they are passed everywhere, and seldom called.
func isDispatched(t types.Type) bool {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	iface, ok := t.Underlying().(*types.Interface)
	return typeid.IsFunc(t) || ok && iface.NumMethods() > 0 && typeid.IsInterface(t) && !typeid.IsError(t)
}

func hasLength(t types.Type) bool {
	switch u := typeutil.CoreType(t).(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return u.Info()&types.IsString != 0
	}
	return false
}

// Choices returns the values of which v is one: each is nil, a Func, a Type or an Origin.
func (e *Env) Choices(v ir.Value) []Value {
	var all []Value
	seen := map[ir.Value]bool{}
	var visit func(ir.Value)
	visit = func(v ir.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		value := e.Value(v)
		phi, isPhi := v.(*ir.Phi)
		switch {
		case value.Func != nil || value.Type != nil || value.Nil == IsNil || value.HasOrigin():
			all = append(all, value)
		case isPhi:
			for i, choice := range phi.Edges {
				if e.isTaken(phi.Block().Preds[i], phi.Block()) {
					visit(choice)
				}
			}
		default:
			all = append(all, Value{Origin: callgraph.ValueOrigin(v)})
		}
	}
	visit(v)
	return all
}

// Concrete returns t with its type arguments in place, or nil if some are not known.
func (e *Env) Concrete(t types.Type) types.Type { return e.Types.Concrete(t) }
