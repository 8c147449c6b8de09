package walk

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An expansion finds the items of a node that has source, by matching each call in its machine code to the
// instructions on that line. A call is dropped only if all that it may stand for are excused.
type expansion struct {
	*Walker
	*node
	index     *lineIndex
	callItems map[ir.Instruction]*item
	explained map[ir.Instruction]bool // has a site
}

func (w *Walker) expand(n *node) {
	x := &expansion{w, n, w.linesOf(n.env.Fn), map[ir.Instruction]*item{}, map[ir.Instruction]bool{}}
	var moves []machine.Call
	var indirect []int
	for _, c := range n.frame.Calls {
		switch effect, isLeaf := c.Leaf(); {
		case c.IsIndirect():
			indirect = append(indirect, c.Line)
		case c.IsAllocationFree() || effect == runtimefn.RunsDefers:
		case effect == runtimefn.MoveSlice:
			moves = append(moves, c)
		case isLeaf && x.switchCoroutine(c.Line):
		case isLeaf:
			x.runtimeCall(c, effect)
		default:
			var frames []*machine.Body
			for _, f := range c.Callee.Copies() {
				frames = append(frames, f.Body())
			}
			x.directCall(c.Line, frames...)
		}
	}
	for _, inner := range n.frame.Inlined {
		if !inner.IsAllocationFree() {
			x.directCall(inner.Line, inner)
		}
	}
	for _, c := range moves {
		x.move(c)
	}
	x.indirectCalls(indirect)
	for _, d := range x.index.defers {
		if !x.isOffPath(d) && source.Builtin(&d.Call) == "" {
			x.dispatch(x.callItem(d), d)
		}
	}
	n.items = slices.DeleteFunc(n.items, func(it *item) bool { return it.site == nil && len(it.edges) == 0 })
	slices.SortStableFunc(n.items, func(a, b *item) int { return a.line - b.line })
	for _, it := range n.items {
		x.qualify(it)
	}
	if n.own { // it has few contexts, and a large program has many like it
		n.env.Forget()
		delete(w.lines, n.env.Fn)
	}
}

// isOffPath reports whether an instruction cannot run in this context, or only on the way to a panic.
func (x *expansion) isOffPath(instr ir.Instruction) bool {
	return !x.env.IsLive(instr.Block()) || x.branches.NeverReturns(instr.Block())
}

func (x *expansion) onPath(instrs []ir.Instruction) []ir.Instruction {
	return slices.DeleteFunc(slices.Clone(instrs), x.isOffPath)
}

// isExcusedLine reports whether a call that matches no instruction may be dropped: all on its line are off
// the path, or the frame is a copy of another func literal that starts on the same line and explains it.
func (x *expansion) isExcusedLine(line int, explains func(ir.Instruction) bool) bool {
	all := x.index.byLine[line]
	return len(all) > 0 && len(x.onPath(all)) == 0 ||
		slices.ContainsFunc(x.siblings, func(fn *ir.Function) bool { return len(x.linesOf(fn).on(line, explains)) > 0 })
}

func (x *expansion) newItem(instr ir.Instruction, line int) *item {
	it := &item{in: x.node, instr: instr, line: line}
	if instr != nil {
		it.syntax = source.Syntax(instr)
	}
	x.items = append(x.items, it)
	return it
}

func (x *expansion) callItem(call ir.Instruction) *item {
	if x.callItems[call] == nil {
		x.callItems[call] = x.newItem(call, x.callLine(call))
	}
	return x.callItems[call]
}

// qualify gives an item the allows on its lines, and the claims of its block.
func (x *expansion) qualify(it *item) {
	if set := x.pkg.Directives(); len(set.Allows) > 0 {
		at, _ := x.position(it)
		lines := []int{at.Line}
		if it.instr != nil {
			from, _ := x.prog.Source.Span(it.instr)
			lines = append(lines, from)
		}
		for _, line := range slices.Compact(lines) {
			it.allows = append(it.allows, set.AllowsAt(at.Filename, line)...)
		}
	}
	if it.instr == nil {
		return
	}
	if x.branches.IsErrorPath(it.instr.Block()) || x.branches.MakesReturnedError(it.instr) {
		it.claims = append(it.claims, steady.Claim{Class: finding.OnError})
	}
	if x.pkg.Path == "sync" && x.frame.Of.LocalName() == "Once.doSlow" {
		it.claims = append(it.claims, steady.Claim{Class: finding.Once})
	}
	it.claims = append(it.claims, steady.Guards(it.instr.Block(), x.env, x.branches)...)
}

func isCall(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	return ok && source.Builtin(&call.Call) == ""
}

// directCall adds the edges for a call that the compiler resolved, and may have inlined. The frames are
// copies of one function.
func (x *expansion) directCall(line int, frames ...*machine.Body) {
	callee := frames[0].Of
	connect := func(it *item, t *target) {
		for _, frame := range frames {
			if !frame.IsAllocationFree() {
				it.edges = append(it.edges, &edge{frame: frame, target: t})
			}
		}
	}
	var named, vague []ir.Instruction
	for _, call := range x.index.on(line, isCall) {
		switch x.relate(call.(*ir.Call), callee) {
		case names:
			named = append(named, call)
		case mayName:
			vague = append(vague, call)
		}
	}
	named = x.nearest(named, line)
	live := x.onPath(named)
	for _, call := range live {
		if call := call.(*ir.Call); !x.env.Prover().CallFits(call) {
			t := x.directTarget(call)
			t.context.Fitting = x.env.FittingAppends(call)
			connect(x.callItem(call), t)
		}
	}
	if len(live) == 0 || len(frames) == 1 && len(named) < x.countCalls(line, callee) {
		for _, call := range x.onPath(x.nearest(vague, line)) {
			connect(x.callItem(call), nil)
		}
	}
	if len(named)+len(vague) == 0 && !x.isExcusedLine(line, isCall) {
		var call ir.Instruction
		if calls := x.onPath(x.index.on(line, isCall)); len(calls) > 0 {
			call = calls[0]
		}
		connect(x.newItem(call, line), nil)
	}
}

// countCalls returns how often the frame calls or inlines a function on a line.
func (x *expansion) countCalls(line int, callee *machine.Func) (n int) {
	for _, c := range x.frame.Calls {
		if c.Line == line && c.Callee == callee {
			n++
		}
	}
	for _, inner := range x.frame.Inlined {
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
func (x *expansion) relate(call *ir.Call, callee *machine.Func) relation {
	if call.Call.IsInvoke() {
		if call.Call.Method.Name() == callee.BaseName() {
			return names
		}
		return unrelated
	}
	fn := x.env.Value(call.Call.Value).Func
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
	if callee.IsLiteral() && x.prog.Source.PackageOf(fn).Package == callee.Pkg && slices.Contains(x.prog.Sources(callee), fn) {
		return names
	}
	return unrelated
}

// directTarget returns the target of a call that names a compiled function.
func (x *expansion) directTarget(call *ir.Call) *target {
	args := x.arguments(call)
	if call.Call.IsInvoke() {
		t := &target{method: call.Call.Method.Name(), context: constprop.Context{Args: append([]constprop.Value{{}}, args...)}}
		if typ := x.receiverType(&call.Call); typ != nil {
			if method, _ := typeid.Method(typ, call.Call.Method); method != nil {
				t.context.TypeArgs = receiverTypeArgs(method)
			}
		}
		return t
	}
	return targetOf(x.env.Value(call.Call.Value), args)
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

func (x *expansion) arguments(call ir.CallInstruction) []constprop.Value {
	var args []constprop.Value
	for _, arg := range call.Common().Args {
		v := x.env.Argument(arg, call)
		v.Transient = steady.IsDropped(arg, call, x.env)
		v.Roomy = v.Roomy || x.isRoomy(arg)
		args = append(args, x.located(v))
	}
	return args
}

// located notes in a func literal that this frame made which compiled function holds its copy.
func (x *expansion) located(v constprop.Value) constprop.Value {
	if v.Func != nil && v.Func.Parent() == x.env.Fn && v.MadeIn == nil && (v.Env == x.env || v.Env == nil) && !x.isRecursive() {
		v.MadeIn = x.frame.In
	}
	return v
}

// isRecursive reports whether a func literal of this function could have come from another call of it.
func (x *expansion) isRecursive() bool {
	return slices.ContainsFunc(x.env.Fn.Params, func(p *ir.Parameter) bool {
		fn := x.env.Value(p).Func
		return fn != nil && fn.Parent() == x.env.Fn
	})
}

// indirectCalls adds the targets of the calls that the compiler left open, given their lines.
func (x *expansion) indirectCalls(lines []int) {
	slices.Sort(lines)
	done := map[ir.Instruction]bool{}
	for _, line := range slices.Compact(lines) {
		calls := x.nearest(x.index.on(line, mayBeIndirect), line)
		for _, call := range x.onPath(calls) {
			if !done[call] {
				done[call] = true
				x.dispatch(x.callItem(call), call.(*ir.Call))
			}
		}
		if len(calls) == 0 && !x.runsDefers(line) && !x.isExcusedLine(line, mayBeIndirect) {
			x.newItem(nil, line).site = unknownSite("a call", "is indirect, and matches nothing in the source", remedyWaive)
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
func (x *expansion) runsDefers(line int) bool {
	if len(x.index.defers) == 0 {
		return false
	}
	return line == x.prog.Source.Position(x.env.Fn.Source().End()).Line || len(x.index.on(line, func(instr ir.Instruction) bool {
		switch source.Syntax(instr).(type) {
		case *ast.ReturnStmt, *ast.RangeStmt, *ast.DeferStmt:
			return true
		}
		return false
	})) > 0
}

// expandBare finds the items of a node without source, where nothing can be excused.
func (w *Walker) expandBare(n *node) {
	add := func(line int) *item {
		n.items = append(n.items, &item{in: n, line: line})
		return n.items[len(n.items)-1]
	}
	for _, c := range n.frame.Calls {
		switch effect, isLeaf := c.Leaf(); {
		case c.IsAllocationFree():
		case c.Forward != nil:
			w.addTargets(add(c.Line), w.flow.Guess(*c.Forward, false))
		case c.IsIndirect() && n.frame.Of.IsAssembly():
			add(c.Line).site = unknownSite("assembly", "calls or jumps through a register", remedyWaive)
		case c.IsIndirect():
			add(c.Line).site = unknownSite("a call", "is indirect, and has no source", remedyWaive)
		case effect == runtimefn.RunsDefers:
			add(c.Line).site = unknownSite("a deferred call", "has no source", remedyWaive)
		case isLeaf:
			w.describeBare(add(c.Line), c, effect)
		default:
			add(c.Line).edges = edgesTo(c.Callee.Copies(), n.pending)
		}
	}
	for _, inner := range n.frame.Inlined {
		if !inner.IsAllocationFree() {
			add(inner.Line).edges = []*edge{{frame: inner, target: n.pending}}
		}
	}
}
