package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// longTable is the length from which a table of literals is not worth building.
const longTable = 512

// dropTables leaves only the last element, and so the length, of each long list of literals that initializes
// a package variable. Nothing reads the elements, and building them takes time that grows with the square
// of their number.
func dropTables(file *ast.File) {
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
			ast.Inspect(group, func(n ast.Node) bool {
				if list, ok := n.(*ast.CompositeLit); ok && isLongTable(list) {
					last := list.Elts[len(list.Elts)-1]
					index := &ast.BasicLit{ValuePos: last.Pos(), Kind: token.INT, Value: strconv.Itoa(len(list.Elts) - 1)}
					list.Elts = []ast.Expr{&ast.KeyValueExpr{Key: index, Colon: last.Pos(), Value: last}}
				}
				_, isFunc := n.(*ast.FuncLit)
				return !isFunc
			})
		}
	}
}

func isLongTable(list *ast.CompositeLit) bool {
	array, isList := list.Type.(*ast.ArrayType)
	return isList && len(list.Elts) >= longTable && !slices.ContainsFunc(list.Elts, func(e ast.Expr) bool {
		// An element may repeat its type. With another one it would be converted.
		if typed, ok := e.(*ast.CompositeLit); ok && typed.Type != nil && types.ExprString(typed.Type) == types.ExprString(array.Elt) {
			return slices.ContainsFunc(typed.Elts, isComputed)
		}
		return isComputed(e)
	})
}

func isLiteral(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.SUB && isLiteral(e.X)
	case *ast.CompositeLit:
		return e.Type == nil && !slices.ContainsFunc(e.Elts, isComputed)
	}
	return false
}

func isComputed(e ast.Expr) bool { return !isLiteral(e) }
