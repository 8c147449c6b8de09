package proof

import (
	"go/ast"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/types/typeutil"
)

// A tree is the syntax of one function, indexed for following a value upward.
type tree struct {
	fn       *ir.Function
	body     *ast.BlockStmt
	parents  map[ast.Node]ast.Node
	instrs   map[ast.Node]ir.Instruction // for calls, conversions and operators
	idents   map[string][]*ast.Ident
	closures []ast.Node // the bodies of function literals and of loops over functions
	hasGoto  bool       // that jumps back, which the compiler takes for a loop
}

// treeOf returns nil for a function that has no source, or whose scopes were
// dropped because it handles no text.
func (p *Prover) treeOf(fn *ir.Function) *tree {
	t, ok := p.trees[fn]
	if !ok {
		if p.trees == nil {
			p.trees = map[*ir.Function]*tree{}
		}
		t = newTree(fn)
		p.trees[fn] = t
	}
	return t
}

func newTree(fn *ir.Function) *tree {
	body := bodyOf(fn)
	if body == nil || fn.Pkg == nil || scopeAround(fn).Innermost(body.Pos()) == nil {
		return nil
	}
	t := &tree{
		fn:      fn,
		body:    body,
		hasGoto: jumpsBack(body),
		parents: map[ast.Node]ast.Node{},
		instrs:  map[ast.Node]ir.Instruction{},
		idents:  map[string][]*ast.Ident{},
	}
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			t.parents[n] = stack[len(stack)-1]
		}
		switch n := n.(type) {
		case *ast.Ident:
			if selector, ok := t.parents[n].(*ast.SelectorExpr); !ok || selector.Sel != n {
				t.idents[n.Name] = append(t.idents[n.Name], n)
			}
		case *ast.FuncLit:
			t.closures = append(t.closures, n.Body)
		}
		return true
	})
	for _, anon := range fn.AnonFuncs {
		if loop, ok := anon.Source().(*ast.RangeStmt); ok {
			t.closures = append(t.closures, loop.Body)
		}
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr.(type) {
			case *ir.Call, *ir.Convert, *ir.BinOp, *ir.MakeSlice:
				// Implicit instructions that use a value come later, and may share its source.
				if t.instrs[instr.Source()] == nil {
					t.instrs[instr.Source()] = instr
				}
			}
		}
	}
	return t
}

// jumpsBack reports whether a goto in body leads to an earlier label.
func jumpsBack(body *ast.BlockStmt) bool {
	labels := map[string]bool{} // so far
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			labels[n.Label.Name] = true
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && labels[n.Label.Name] {
				return true
			}
		}
	}
	return false
}

// scopeAround returns the scope of the declaration that is or holds fn. That of
// the package may lead to a copy of the declaration without its body.
func scopeAround(fn *ir.Function) *types.Scope {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if f, ok := fn.Object().(*types.Func); ok && f.Scope() != nil {
		return f.Scope()
	}
	return fn.Pkg.Pkg.Scope()
}

// object returns what id refers to, or declares.
func (t *tree) object(id *ast.Ident) types.Object {
	scope := scopeAround(t.fn).Innermost(id.Pos())
	if scope == nil {
		return nil
	}
	for s := scope; s != nil; s = s.Parent() {
		if obj := s.Lookup(id.Name); obj != nil && obj.Pos() == id.Pos() {
			return obj
		}
	}
	_, obj := scope.LookupParent(id.Name, id.Pos())
	return obj
}

// outermost returns expr with the parentheses around it, and the conversions
// that only rename its type.
func (t *tree) outermost(expr ast.Node) ast.Node {
	for {
		switch parent := t.parents[expr].(type) {
		case *ast.ParenExpr:
			expr = parent
			continue
		case *ast.CallExpr:
			if t.instrs[parent] == nil && isSequence(t.namedType(parent.Fun)) {
				expr = parent
				continue
			}
		}
		return expr
	}
}

// user returns the node that takes the value of expr.
func (t *tree) user(expr ast.Node) ast.Node { return t.parents[t.outermost(expr)] }

// namedType returns the type that expr names, or nil.
func (t *tree) namedType(expr ast.Expr) types.Type {
	var obj types.Object
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		obj = t.object(expr)
	case *ast.SelectorExpr:
		if id, ok := expr.X.(*ast.Ident); ok {
			if pkg, ok := t.object(id).(*types.PkgName); ok {
				obj = pkg.Imported().Scope().Lookup(expr.Sel.Name)
			}
		}
	}
	if name, ok := obj.(*types.TypeName); ok {
		return name.Type()
	}
	return nil
}

// isSequence reports whether t is a string or a slice, whatever its type arguments.
func isSequence(t types.Type) bool {
	if t == nil || core(t) != nil {
		return isString(t) || isSlice(t)
	}
	return typeutil.All(t, func(term *types.Term) bool { return isString(term.Type()) || isSlice(term.Type()) })
}

// inClosure reports whether n belongs to a function nested in this one.
func (t *tree) inClosure(n ast.Node) bool {
	for _, closure := range t.closures {
		if enclosesNode(closure, n) {
			return true
		}
	}
	return false
}

// loopDepth counts the loops that repeat the code at pos.
func (t *tree) loopDepth(pos token.Pos) (depth int) {
	ast.Inspect(t.body, func(n ast.Node) bool {
		if n == nil || !encloses(n, pos) {
			return false
		}
		switch n := n.(type) {
		case *ast.ForStmt:
			if n.Init == nil || !encloses(n.Init, pos) {
				depth++
			}
		case *ast.RangeStmt:
			if encloses(n.Body, pos) {
				depth++
			}
		}
		return true
	})
	return depth
}

// assigned reports whether expr is the target of an assignment.
func (t *tree) assigned(expr ast.Node) bool {
	switch parent := t.parents[expr].(type) {
	case *ast.ParenExpr:
		return t.assigned(parent)
	case *ast.AssignStmt:
		return expr.Pos() < parent.TokPos
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return expr != parent.X
	case *ast.ValueSpec:
		return expr.Pos() <= parent.Names[len(parent.Names)-1].Pos()
	}
	return false
}
