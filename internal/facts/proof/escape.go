package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"
)

// maxEscapeSteps bounds the uses that one question follows.
const maxEscapeSteps = 5000

// staysLocal reports whether the compiler's escape analysis is certain to
// find that the string or slice made by instr does not escape.
//
// That analysis ignores the order of statements: a value goes wherever any
// variable that it is assigned to ever goes. It also escapes to a variable
// declared outside a loop that makes it. The IR shows neither, so this reads
// the syntax, and accepts only uses that the compiler is known to discard.
func (p *Prover) staysLocal(instr ir.Instruction) bool {
	t := p.treeOf(p.fn)
	expr, ok := instr.Source().(ast.Expr)
	if t == nil || !ok || t.hasGoto || t.instrs[expr] != instr {
		return false
	}
	steps := maxEscapeSteps
	f := flow{prover: p, tree: t, steps: &steps, loops: t.loopDepth(expr.Pos()), seen: map[*types.Var]bool{}}
	return f.stays(expr) && !f.followsInlinedGoto(expr)
}

// ResultStays reports whether the string that a call returns does not escape.
func (p *Prover) ResultStays(call *ir.Call) bool { return p.staysLocal(call) }

// followsInlinedGoto reports whether a function with a goto may be inlined
// between the declaration of something that holds the value of expr and the
// end of expr. The compiler takes all the rest of the block for the body of
// that goto's loop.
func (f *flow) followsInlinedGoto(expr ast.Expr) bool {
	var stmt ast.Node = expr
	for ok := false; !ok && f.parents[stmt] != nil; _, ok = stmt.(ast.Stmt) {
		stmt = f.parents[stmt]
	}
	start := stmt.Pos()
	for v := range f.seen {
		start = min(start, v.Pos())
	}
	if len(f.results) > 0 {
		start = f.body.Pos()
	}
	seen := map[*ir.Function]bool{}
	return anyCall(f.fn, func(call *ir.Call) bool {
		source := call.Source()
		return source != nil && start <= source.Pos() && source.End() <= expr.End() && f.mayInlineGoto(call, seen)
	})
}

func (f *flow) mayInlineGoto(call *ir.Call, seen map[*ir.Function]bool) bool {
	const maxInlinedBlocks = 40 // each costs the inliner at least 2 of its 80
	if *f.steps--; *f.steps < 0 {
		return true
	}
	fn := f.prover.context.source(&call.Call)
	if fn == nil || seen[fn] || len(fn.Blocks) > maxInlinedBlocks {
		return false
	}
	seen[fn] = true
	if body := bodyOf(fn); body != nil && jumpsBack(body) {
		return true
	}
	return anyCall(fn, func(call *ir.Call) bool { return f.mayInlineGoto(call, seen) })
}

func anyCall(fn *ir.Function, match func(*ir.Call) bool) bool {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if call, ok := instr.(*ir.Call); ok && match(call) {
				return true
			}
		}
	}
	return false
}

// A flow follows one value through one function.
type flow struct {
	*tree
	prover  *Prover
	steps   *int
	depth   int // of calls; 0 in the function that makes the value
	loops   int // around the place that makes it
	seen    map[*types.Var]bool
	results []int // the results of a callee that it reaches
}

// stays reports whether the use that is made of expr keeps it off the heap.
func (f *flow) stays(expr ast.Node) bool {
	if *f.steps--; *f.steps < 0 {
		return false
	}
	expr = f.outermost(expr)
	switch user := f.parents[expr].(type) {
	case *ast.BinaryExpr, *ast.SwitchStmt, *ast.CaseClause, *ast.ExprStmt:
		return true
	case *ast.RangeStmt:
		return expr == user.X
	case *ast.SliceExpr:
		return f.stays(user)
	case *ast.IndexExpr:
		if expr == user.Index {
			return !f.assigned(user) // a map keeps the key of an assignment
		}
		return !f.addressed(user)
	case *ast.CallExpr:
		return f.staysInCall(user, expr)
	case *ast.AssignStmt, *ast.ValueSpec, *ast.ReturnStmt:
		return f.staysInTarget(user, expr, 0)
	}
	return false
}

// addressed reports whether the address of an element may be taken.
func (f *flow) addressed(elem ast.Node) bool {
	switch user := f.parents[elem].(type) {
	case *ast.ParenExpr:
		return f.addressed(user)
	case *ast.UnaryExpr:
		return user.Op == token.AND
	case *ast.SelectorExpr:
		return true
	}
	return false
}

// staysInTarget follows one result of expr to where stmt puts it.
func (f *flow) staysInTarget(stmt, expr ast.Node, result int) bool {
	index := func(values []ast.Expr) int {
		return result + slices.IndexFunc(values, func(v ast.Expr) bool { return v == expr })
	}
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		id, ok := ast.Unparen(stmt.Lhs[index(stmt.Rhs)]).(*ast.Ident)
		return ok && f.staysInName(id)
	case *ast.ValueSpec:
		return f.staysInName(stmt.Names[index(stmt.Values)])
	case *ast.ReturnStmt:
		return f.returns(index(stmt.Results))
	case *ast.ExprStmt:
		return true
	}
	return false
}

// returns notes that the value reaches a result. From the function that made
// it, that is an escape, unless it is inlined: its result is then a variable
// of the caller, declared outside its loops.
func (f *flow) returns(result int) bool {
	if !slices.Contains(f.results, result) {
		f.results = append(f.results, result)
	}
	return (f.depth > 0 || f.prover.context.ResultStays && f.loops == 0) && isSequence(f.fn.Signature.Results().At(result).Type())
}

func (f *flow) staysInName(id *ast.Ident) bool {
	v, ok := f.object(id).(*types.Var)
	return id.Name == "_" || ok && f.staysInVariable(v)
}

// staysInVariable checks every use of v, wherever it is in the function.
func (f *flow) staysInVariable(v *types.Var) bool {
	if f.seen[v] {
		return true
	}
	f.seen[v] = true
	_, yields := f.fn.Source().(*ast.RangeStmt)
	local := encloses(f.body, v.Pos()) || !yields && encloses(f.fn.Source(), v.Pos())
	if !local || !isSequence(v.Type()) || f.loopDepth(v.Pos()) < f.loops {
		return false
	}
	for i := range f.fn.Signature.Results().Len() {
		if f.fn.Signature.Results().At(i).Pos() == v.Pos() && !f.returns(i) {
			return false
		}
	}
	for _, id := range f.idents[v.Name()] {
		if obj := f.object(id); obj != nil && obj.Pos() != v.Pos() {
			continue
		}
		if f.inClosure(id) || !f.assigned(id) && !f.stays(id) {
			return false
		}
	}
	return true
}

func (f *flow) staysInCall(call *ast.CallExpr, arg ast.Node) bool {
	index := slices.IndexFunc(call.Args, func(a ast.Expr) bool { return a == arg })
	switch instr := f.instrs[call].(type) {
	case *ir.Convert:
		from, to := instr.X.Type(), instr.Type()
		return isString(from) && isSlice(to) || isSlice(from) && isString(to) // it copies
	case *ir.Call:
		switch builtinName(&instr.Call) {
		case "len", "cap", "copy", "clear", "delete", "print", "println":
			return true
		case "min", "max":
			return f.stays(call)
		case "append":
			if index == 0 {
				return f.stays(call)
			}
			return call.Ellipsis.IsValid()
		case "":
			return index >= 0 && f.staysInCallee(call, &instr.Call, index)
		}
	}
	return false
}

// staysInCallee follows an argument through its parameter, and back out
// through the results that it reaches.
func (f *flow) staysInCallee(call *ast.CallExpr, common *ir.CallCommon, index int) bool {
	if searchesOnly(common) {
		return true
	}
	if f.depth == 2*maxCallDepth || common.Signature().Variadic() || !f.callsByName(call, common) {
		return false
	}
	fn := f.prover.context.source(common)
	if fn == nil || f.prover.treeOf(fn) == nil {
		return false
	}
	param, ok := fn.Params[index+len(common.Args)-len(call.Args)].Object().(*types.Var)
	inner := flow{prover: f.prover, tree: f.prover.treeOf(fn), steps: f.steps, depth: f.depth + 1, seen: map[*types.Var]bool{}}
	if !ok || !inner.staysInVariable(param) {
		return false
	}
	if len(inner.results) > 0 && f.mayReach(fn, map[*ir.Function]bool{}) {
		return false
	}
	for _, result := range inner.results {
		if fn.Signature.Results().Len() == 1 {
			return f.stays(call)
		}
		if !f.staysInTarget(f.parents[call], call, result) {
			return false
		}
	}
	return true
}

// callsByName reports whether the source names the callee. The IR also sees
// through variables, where the compiler may not.
func (f *flow) callsByName(call *ast.CallExpr, common *ir.CallCommon) bool {
	fn, ok := common.Value.(*ir.Function)
	if !ok || fn.Object() == nil {
		return false
	}
	name := ast.Unparen(call.Fun)
	switch instance := name.(type) {
	case *ast.IndexExpr:
		name = instance.X
	case *ast.IndexListExpr:
		name = instance.X
	}
	switch name := name.(type) {
	case *ast.Ident:
		_, ok := f.object(name).(*types.Func)
		return ok
	case *ast.SelectorExpr:
		return name.Sel.Name == fn.Object().Name()
	}
	return false
}

// searchesOnly recognizes the assembly behind strings.Index and its kin, which
// is declared go:noescape.
func searchesOnly(call *ir.CallCommon) bool {
	pkg, name := calleeName(call)
	return pkg == "internal/bytealg" && slices.Contains([]string{"Index", "IndexByte", "Count"}, strings.TrimSuffix(name, "String"))
}

// mayReach reports whether fn may refer, at any remove, to the function being
// followed. The compiler analyzes such a cycle as one, and then whatever
// reaches a result escapes.
func (f *flow) mayReach(fn *ir.Function, seen map[*ir.Function]bool) bool {
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	if fn.Pkg != nil && fn.Pkg.Pkg.Path() != f.fn.Pkg.Pkg.Path() {
		return false
	}
	if fn.Blocks == nil {
		fn = f.prover.context.Body(fn)
	}
	if fn == nil || seen[fn] {
		return false
	}
	seen[fn] = true
	for outer := f.fn; outer != nil; outer = outer.Parent() {
		if outer == fn {
			return true
		}
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if *f.steps--; *f.steps < 0 {
				return true
			}
			for _, operand := range instr.Operands(nil) {
				if next, ok := (*operand).(*ir.Function); ok && f.mayReach(next, seen) {
					return true
				}
			}
		}
	}
	return false
}
