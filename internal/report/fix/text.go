package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

var appenders = map[string]string{"Itoa": "AppendInt", "FormatInt": "AppendInt", "FormatUint": "AppendUint"}

// appendInt rewrites append(dst, strconv.Itoa(n)...) as strconv.AppendInt(dst, int64(n), 10), and FormatInt
// and FormatUint likewise. Those append the same digits, in one append. The operands must call nothing, so
// that the order in which they are evaluated cannot matter.
func appendInt(f *file, n ast.Node) *rewrite {
	outer, ok := n.(*ast.CallExpr)
	if !ok || !outer.Ellipsis.IsValid() || len(outer.Args) != 2 {
		return nil
	}
	inner, x, name := qualifiedCall(outer.Args[1])
	if appenders[name] == "" || !f.open(outer) || f.importOf(x, "strconv") == nil {
		return nil
	}
	dst := outer.Args[0]
	if fun, ok := outer.Fun.(*ast.Ident); !ok || f.info.Uses[fun] != types.Universe.Lookup("append") ||
		!types.Identical(f.info.TypeOf(dst), types.NewSlice(types.Typ[types.Byte])) || !f.isPassive(dst) {
		return nil
	}
	for _, arg := range inner.Args {
		if !f.isPassive(arg) {
			return nil
		}
	}
	var args string
	if name != "Itoa" {
		args = f.source(inner.Args[0]) + ", " + f.source(inner.Args[1])
	} else if f.isPredeclared("int64", outer.Pos()) && !hasShift(inner.Args[0]) {
		args = fmt.Sprintf("int64(%s), 10", f.source(inner.Args[0]))
	} else {
		return nil
	}
	return &rewrite{
		node:    outer,
		text:    fmt.Sprintf("%s.%s(%s, %s)", x.Name, appenders[name], f.source(dst), args),
		message: fmt.Sprintf("append the digits with strconv.%s", appenders[name]),
	}
}

// isPassive reports whether e neither calls nor receives. Conversions and len are no calls.
func (f *file) isPassive(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			fun, _ := n.Fun.(*ast.Ident)
			if !f.info.Types[n.Fun].IsType() && f.info.Uses[fun] != types.Universe.Lookup("len") {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		}
	}
	return true
}

// hasShift reports whether e holds a left shift. The 1 in 1<<n takes its type from the context, and so
// would overflow later within int64(…) than it does as an int of 32 bits.
func hasShift(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if binary, ok := n.(*ast.BinaryExpr); ok && binary.Op == token.SHL {
			return true
		}
	}
	return false
}

// rangeString rewrites for _, r := range []rune(s) as for _, r := range s. Both yield the same runes, with
// U+FFFD for each invalid byte. Only the index differs, so the loop must not use it.
func rangeString(f *file, n ast.Node) *rewrite {
	loop, ok := n.(*ast.RangeStmt)
	if !ok {
		return nil
	}
	if key, isName := loop.Key.(*ast.Ident); loop.Key != nil && (!isName || key.Name != "_") {
		return nil
	}
	conversion, ok := loop.X.(*ast.CallExpr)
	if !ok || len(conversion.Args) != 1 {
		return nil
	}
	if _, isType := conversion.Fun.(*ast.ArrayType); !isType || !f.open(conversion) {
		return nil
	}
	from, isBasic := f.info.TypeOf(conversion.Args[0]).Underlying().(*types.Basic)
	if !isBasic || from.Info()&types.IsString == 0 || !types.Identical(f.info.TypeOf(conversion), types.NewSlice(types.Typ[types.Rune])) {
		return nil
	}
	for n := range ast.Preorder(conversion.Args[0]) {
		if _, ok := n.(*ast.CompositeLit); ok { // it would not parse before the loop's brace
			return nil
		}
	}
	return &rewrite{node: conversion, text: f.source(conversion.Args[0]), message: "range over the string itself"}
}
