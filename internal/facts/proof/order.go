package proof

import (
	"go/ast"
	"go/token"
	"sort"

	"honnef.co/go/tools/go/ir"
)

// An evaluationOrder records where the compiler may evaluate a function
// differently from its IR. Within one statement the IR reads variables from
// left to right, but the compiler makes the calls first: in
// append(q.items, q.next()) it reads q.items after next has run.
type evaluationOrder struct {
	fn    *ir.Function
	units []unit // in source order
}

// A unit is a simple statement, or an expression in the head of another.
type unit struct {
	ast.Node
	ranged bool             // the operand of a range clause
	calls  []ir.Instruction // and receives
}

func newEvaluationOrder(fn *ir.Function) *evaluationOrder {
	o := &evaluationOrder{fn: fn}
	if body := bodyOf(fn); body != nil {
		ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n.(type) {
			case ast.Expr, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
				loop, ok := stack[len(stack)-1].(*ast.RangeStmt)
				o.units = append(o.units, unit{Node: n, ranged: ok && loop.X == n})
				return false
			}
			return true
		})
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr.(type) {
			case *ir.Call, *ir.Recv:
				if u := o.unitOf(instr); u != nil {
					u.calls = append(u.calls, instr)
				}
			}
		}
	}
	return o
}

// bodyOf returns the statements of a declaration, a literal, or a loop over a
// function.
func bodyOf(fn *ir.Function) *ast.BlockStmt {
	switch n := fn.Source().(type) {
	case *ast.FuncDecl:
		return n.Body
	case *ast.FuncLit:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

func encloses(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

func enclosesNode(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

func (o *evaluationOrder) unitOf(instr ir.Instruction) *unit {
	if instr.Source() == nil {
		return nil
	}
	pos := instr.Source().Pos()
	i := sort.Search(len(o.units), func(i int) bool { return o.units[i].End() > pos })
	if i == len(o.units) || !encloses(o.units[i], pos) {
		return nil
	}
	return &o.units[i]
}

// unordered returns the calls that may run either before or after load: those
// in its statement that it is not an operand of.
func (o *evaluationOrder) unordered(load *ir.Load) (calls []ir.Instruction) {
	if u := o.unitOf(load); u != nil {
		for _, call := range u.calls {
			if !enclosesNode(call.Source(), load.Source()) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// maySkip reports whether the compiler may leave instr out, bounds check and
// all, as it does the operand of a range over an array's indexes.
func (o *evaluationOrder) maySkip(instr ir.Instruction) bool {
	u := o.unitOf(instr)
	if u == nil || !u.ranged {
		return false
	}
	_, slicing := instr.(*ir.Slice)
	return !slicing || instr.Source() != u.Node
}

// hidesRead reports whether lifting has removed a load that unordered should
// have seen. It does so in append(s, f(&s)): the IR keeps a variable in a
// register up to the point where its address is first taken.
func (o *evaluationOrder) hidesRead() bool {
	for _, b := range o.fn.Blocks {
		for _, instr := range b.Instrs {
			if alloc, ok := instr.(*ir.Alloc); ok && alloc.Comment() == "split alloc" && o.readBesideCall(alloc) {
				return true
			}
		}
	}
	return false
}

// readBesideCall reports whether a statement gives a call the variable's
// address and also reads the variable outside that call.
func (o *evaluationOrder) readBesideCall(alloc *ir.Alloc) bool {
	name, named := alloc.Source().(*ast.Ident)
	for _, use := range *alloc.Referrers() {
		if store, ok := use.(*ir.Store); ok && store.Addr == alloc {
			continue
		}
		u := o.unitOf(use)
		if _, load := use.(*ir.Load); load || u == nil {
			continue
		}
		for _, call := range u.calls {
			if !enclosesNode(call.Source(), use.Source()) {
				continue
			}
			for n := range ast.Preorder(u.Node) {
				id, ok := n.(*ast.Ident)
				if ok && (!named || id.Name == name.Name) && !enclosesNode(call.Source(), id) && !assigns(u.Node, id) {
					return true
				}
			}
		}
	}
	return false
}

// assigns reports whether stmt sets target without reading it.
func assigns(stmt ast.Node, target ast.Node) bool {
	if s, ok := stmt.(*ast.AssignStmt); ok && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) {
		for _, left := range s.Lhs {
			if left == target {
				return true
			}
		}
	}
	return false
}
