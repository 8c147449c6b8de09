package source

import (
	"go/ast"
	"go/types"
	"strings"
	"unicode/utf8"
)

// Quote returns an expression or simple statement on one short line, for a message.
func Quote(n ast.Node) string {
	const limit = 60
	text := strings.Join(strings.Fields(spell(n)), " ")
	if call, ok := n.(*ast.CallExpr); ok && utf8.RuneCountInString(text) > limit {
		text = spell(call.Fun) + "(…)"
		if runes := []rune(text); len(runes) > limit { // the end of a chain of calls says the most
			return "…" + string(runes[len(runes)-limit:])
		}
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

func spell(n ast.Node) string {
	list := func(exprs []ast.Expr) string {
		var parts []string
		for _, e := range exprs {
			parts = append(parts, spell(e))
		}
		return strings.Join(parts, ", ")
	}
	switch n := n.(type) {
	case *ast.FuncLit:
		return "func literal"
	case *ast.KeyValueExpr:
		return spell(n.Value)
	case ast.Expr:
		text := types.ExprString(n)
		ast.Inspect(n, func(part ast.Node) bool {
			literal, ok := part.(*ast.FuncLit)
			if ok {
				text = strings.Replace(text, types.ExprString(literal), "func…", 1)
			}
			return !ok
		})
		return text
	case *ast.ExprStmt:
		return spell(n.X)
	case *ast.AssignStmt:
		return list(n.Lhs) + " " + n.Tok.String() + " " + list(n.Rhs)
	case *ast.IncDecStmt:
		return spell(n.X) + n.Tok.String()
	case *ast.SendStmt:
		return spell(n.Chan) + " <- " + spell(n.Value)
	case *ast.GoStmt:
		return "go " + spell(n.Call)
	case *ast.DeferStmt:
		return "defer " + spell(n.Call)
	case *ast.ReturnStmt:
		return "return " + list(n.Results)
	case *ast.RangeStmt:
		return "range " + spell(n.X)
	case *ast.ValueSpec:
		return "var " + n.Names[0].Name
	case *ast.Field:
		if len(n.Names) > 0 {
			return n.Names[0].Name
		}
		return spell(n.Type)
	}
	return "this statement"
}
