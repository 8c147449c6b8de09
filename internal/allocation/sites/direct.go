package sites

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A directCall is a way into a callee that the compiler resolved, and may have inlined.
type directCall struct {
	body    *machine.Body
	isNamed bool // the source says that this is what it calls
}

func isCall(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	return ok && source.Builtin(&call.Call) == ""
}

// directCall adds the items for a call in the machine code. The bodies are copies of one function.
func (m *matching) directCall(line int, bodies ...*machine.Body) {
	callee := bodies[0].Of
	connect := func(it *Item, isNamed bool) {
		for _, body := range bodies {
			if call := (directCall{body, isNamed}); !slices.Contains(it.direct, call) {
				it.direct = append(it.direct, call)
			}
		}
	}
	var named, vague []ir.Instruction
	for _, call := range m.index.on(line, isCall) {
		switch m.relate(&call.(*ir.Call).Call, callee) {
		case names:
			named = append(named, call)
		case mayName:
			vague = append(vague, call)
		}
	}
	named = m.nearest(named, line)
	live := m.onPath(named)
	m.noteExcused(named, line, nil)
	for _, call := range live {
		connect(m.callItem(call, static), true)
	}
	if len(vague) > 0 && (len(live) == 0 || len(bodies) == 1 && len(named) < m.countCalls(line, callee)) {
		for _, call := range m.onPath(m.nearest(vague, line)) {
			connect(m.callItem(call, static), false)
		}
	}
	if len(named)+len(vague) == 0 && !m.isExcusedLine(line, isCall) {
		var call ir.Instruction
		if calls := m.onPath(m.index.on(line, isCall)); len(calls) > 0 {
			call = calls[0]
		}
		it := m.newItem(call, line, static)
		it.resolved, it.targets = true, &Targets{Complete: true}
		for _, body := range bodies {
			it.targets.add(body, Edge{recovers: m.recovers})
		}
	}
}

// Callees returns the code that a call enters, if the compiler resolved it. It works nothing out.
func (it *Item) Callees() (bodies []*machine.Body) {
	for _, call := range it.direct {
		bodies = append(bodies, call.body)
	}
	if it.direct == nil && it.targets != nil {
		for _, e := range it.targets.Edges {
			bodies = append(bodies, e.Body)
		}
	}
	return bodies
}

// connect gives a direct call its edges.
func (x expansion) connect(it *Item) {
	call := it.Instr.(*ir.Call)
	it.targets = &Targets{Complete: true}
	if !x.env.IsCoarse() {
		it.Excuse = x.excuse(call, machine.Call{})
	}
	if it.Excuse == 0 {
		x.addDirect(it, it.targets)
	}
}

func (x expansion) addDirect(it *Item, to *Targets) {
	call := it.Instr.(*ir.Call)
	like := Edge{recovers: x.isRecovered(call)}
	like.memory, it.assumes = x.Func.Memory(call)
	named := sync.OnceValue(func() *target { return x.namedTarget(call) })
	for _, c := range it.direct {
		if like.target = nil; c.isNamed {
			like.target = named()
		}
		to.add(c.body, like)
	}
}

// countCalls returns how often the body calls or inlines a function on a line.
func (m *matching) countCalls(line int, callee *machine.Func) (n int) {
	for _, c := range m.Body.Calls {
		if c.Line == line && c.Callee == callee {
			n++
		}
	}
	for _, inner := range m.Body.Inlined {
		if inner.Line == line && inner.Of == callee {
			n++
		}
	}
	return n
}

type relation uint8

const (
	unrelated relation = iota
	mayName
	names
)

// relate says whether a call in the source is one of a compiled function.
func (x expansion) relate(call *ir.CallCommon, callee *machine.Func) relation {
	if call.IsInvoke() {
		if call.Method.Name() == callee.BaseName() {
			return names
		}
		return unrelated
	}
	fn := x.env.Value(call.Value).Func
	if fn == nil {
		return mayName
	}
	if f, declared := fn.Object().(*types.Func); declared {
		if f.Name() != callee.BaseName() {
			return unrelated
		}
		if typeid.Short(f) == callee.LocalName() && f.Pkg().Path() == callee.Pkg.Path {
			return names
		}
		if source.IsWrapper(fn) || callee.IsWrapper() {
			return mayName
		}
		return unrelated
	}
	if callee.IsLiteral() && x.Prog.Source.PackageOf(fn).Package == callee.Pkg && slices.Contains(x.Prog.Sources(callee), fn) {
		return names
	}
	return unrelated
}

// namedTarget returns the target of a call that names a compiled function.
func (x expansion) namedTarget(instr ir.CallInstruction) (t *target) {
	call, args := instr.Common(), x.arguments(instr)
	if call.IsInvoke() {
		t = &target{method: call.Method.Name(), context: constprop.Context{Args: append([]constprop.Value{{}}, args...)}}
		if typ, recv := x.receiver(call); typ != nil {
			if method, path := typeid.Method(typ, call.Method); method != nil && len(path) == 0 {
				t.context.Args[0], t.context.TypeArgs = recv, receiverTypeArgs(method)
			} else if method != nil {
				t.context.TypeArgs = receiverTypeArgs(method)
			}
		}
	} else {
		t = targetOf(x.env.Value(call.Value), args)
	}
	if atOnce, ok := instr.(*ir.Call); ok && !x.env.IsCoarse() {
		t.context.Fitting = x.env.FittingAppends(atOnce)
	}
	return t
}

// targetOf returns the target of a call of a known func value.
func targetOf(v constprop.Value, args []constprop.Value) *target {
	f, declared := v.Func.Object().(*types.Func)
	if !declared {
		return &target{literal: v.Func, context: v.Enter(args)}
	}
	if source.IsWrapper(v.Func) { // the receiver is bound, or may be adjusted on the way
		args = append([]constprop.Value{{}}, args[len(args)-min(len(args), f.Signature().Params().Len()):]...)
	}
	return &target{declared: f, context: v.Enter(args)}
}

func (x expansion) arguments(call ir.CallInstruction) []constprop.Value {
	args := make([]constprop.Value, len(call.Common().Args))
	for i, arg := range call.Common().Args {
		args[i] = x.located(x.env.Argument(arg, call))
		args[i].HasCapacity = args[i].HasCapacity || !x.env.IsCoarse() && x.hasCapacity(arg)
	}
	return args
}

// located notes in a func literal that this body made which compiled function holds its copy.
func (x expansion) located(v constprop.Value) constprop.Value {
	if v.Func != nil && v.Func.Parent() == x.env.Fn && v.MadeIn == nil && !x.isRecursive() {
		v.MadeIn = x.Body.In
	}
	return v
}

// isRecursive reports whether a func literal of this function could have come from another call of it.
func (x expansion) isRecursive() bool {
	return slices.ContainsFunc(x.env.Fn.Params, func(p *ir.Parameter) bool { return x.env.Value(p).Holds(x.env.Fn.AnonFuncs) })
}

// indirectCalls adds the items for the calls that the compiler left open, given their lines.
func (m *matching) indirectCalls(lines []int) {
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		calls := m.nearest(m.index.on(line, mayBeIndirect), line)
		m.noteExcused(calls, line, nil)
		for _, call := range m.onPath(calls) {
			m.callItem(call, dynamic)
		}
		if len(calls) == 0 && !m.runsDefers(line) && !m.isExcusedLine(line, mayBeIndirect) {
			m.newItem(nil, line, allocating).site = unknown(Unmatched, "")
		}
	}
}

// mayBeIndirect reports whether an instruction is a call that does not spell out a declared function.
func mayBeIndirect(instr ir.Instruction) bool {
	if !isCall(instr) {
		return false
	}
	callee, isDeclared := instr.(*ir.Call).Call.Value.(*ir.Function)
	syntax, isSpelled := instr.Source().(*ast.CallExpr)
	if !isDeclared || !isSpelled || callee.Object() == nil || source.IsWrapper(callee) {
		return true
	}
	fun := ast.Unparen(syntax.Fun)
	switch instance := fun.(type) {
	case *ast.IndexExpr:
		fun = ast.Unparen(instance.X)
	case *ast.IndexListExpr:
		fun = ast.Unparen(instance.X)
	}
	switch fun := fun.(type) {
	case *ast.SelectorExpr:
		return fun.Sel.Name != callee.Object().Name()
	case *ast.Ident:
		return fun.Name != callee.Object().Name() || assignsTo(source.Outermost(instr.Parent()), fun.Name)
	}
	return true // the IR sees through a conversion, where the compiler may not
}

// assignsTo reports whether fn sets a variable with a name, which may hide a function's.
func assignsTo(fn *ir.Function, name string) bool {
	if fn.Source() == nil {
		return false
	}
	isNamed := func(id *ast.Ident) bool { return id != nil && id.Name == name }
	for n := range ast.Preorder(fn.Source()) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			if slices.ContainsFunc(n.Names, isNamed) {
				return true
			}
		case *ast.AssignStmt:
			if slices.ContainsFunc(n.Lhs, func(lhs ast.Expr) bool { id, _ := lhs.(*ast.Ident); return isNamed(id) }) {
				return true
			}
		}
	}
	return false
}

// runsDefers reports whether the function may run its deferred calls on a line.
func (m *matching) runsDefers(line int) bool {
	if m.env.Fn.Recover == nil {
		return false
	}
	return line == m.Prog.Source.Position(m.env.Fn.Source().End()).Line || len(m.index.on(line, func(instr ir.Instruction) bool {
		switch source.Syntax(instr).(type) {
		case *ast.ReturnStmt, *ast.RangeStmt, *ast.DeferStmt:
			return true
		}
		return false
	})) > 0
}
