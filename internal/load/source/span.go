package source

import (
	"go/ast"
	"go/token"

	"honnef.co/go/tools/go/ir"
)

// Syntax returns the source of an instruction, or nil. In a range over a function, the closure for the body
// and the call of the iterator have none of their own, and get the loop.
func Syntax(instr ir.Instruction) ast.Node {
	if closure, ok := instr.(*ir.MakeClosure); ok && closure.Fn.Parent() != nil {
		return closure.Fn.Source()
	}
	if call, ok := instr.(*ir.Call); ok && call.Source() == nil && len(call.Call.Args) == 1 {
		body := call.Call.Args[0]
		if converted, ok := body.(*ir.ChangeType); ok {
			body = converted.X
		}
		if closure, ok := body.(*ir.MakeClosure); ok {
			return Syntax(closure)
		}
	}
	return instr.Source()
}

// Extent returns the text of a node, without the block that it ends in.
func Extent(n ast.Node) (from, to token.Pos) {
	switch n := n.(type) {
	case *ast.FuncLit:
		return n.Pos(), n.Type.End()
	case *ast.FuncDecl:
		return n.Pos(), n.Type.End()
	case *ast.RangeStmt:
		return n.Pos(), n.X.End()
	case *ast.ForStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.IfStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.SwitchStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.TypeSwitchStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.SelectStmt:
		return n.Pos(), n.Body.Lbrace
	case *ast.CaseClause:
		return n.Pos(), n.Colon
	case *ast.CommClause:
		return n.Pos(), n.Colon
	case *ast.BlockStmt:
		return n.Lbrace, n.Lbrace
	}
	return n.Pos(), n.End()
}

// Span returns the first and last line of the Extent of an instruction's Syntax, or zeros.
func (p *Program) Span(instr ir.Instruction) (from, to int) {
	syntax := Syntax(instr)
	if syntax == nil {
		return 0, 0
	}
	start, end := Extent(syntax)
	first, last := p.Position(start), p.Position(end)
	if last.Filename != first.Filename || last.Line < first.Line { // a line directive within
		return first.Line, first.Line
	}
	return first.Line, last.Line
}
