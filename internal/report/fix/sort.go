package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"strings"
)

var genericSorts = map[string]string{"Slice": "SortFunc", "SliceStable": "SortStableFunc"}

// sortFunc rewrites
//
//	sort.Slice(s, func(i, j int) bool { return s[i].key < s[j].key })
//
// with slices.SortFunc, and SliceStable likewise. Each pair is generated from one algorithm, which asks only
// whether the comparison is negative. So if that holds exactly when less does, every swap is the same, and
// ties end in the same order. It takes a key with no side effects, and an s that the sort cannot change.
// The call must be a statement of its own: under go or defer, less would read s later than the sort does.
func sortFunc(f *file, n ast.Node) *rewrite {
	stmt, ok := n.(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, x, name := qualifiedCall(stmt.X)
	if genericSorts[name] == "" || len(call.Args) != 2 || !f.open(call) {
		return nil
	}
	r := &rewrite{node: call, drops: f.importOf(x, "sort"), needs: []string{"slices"}}
	r.message = fmt.Sprintf("replace sort.%s with slices.%s", name, genericSorts[name])
	order, ok := f.orderOf(call.Args[0], call.Args[1])
	if v := f.info.FileVersions[f.syntax]; !ok || r.drops == nil || v != "" && version.Compare(v, "go1.21") < 0 {
		return nil
	}
	slicesName, haveSlices := f.nameFor("slices", call.Pos())
	elem, haveElem := f.spell(order.elem, call.Pos())
	if !haveSlices || !haveElem || !f.isPredeclared("int", call.Pos()) {
		return nil
	}
	// cmp.Compare puts NaN first, where < is false both ways.
	body := []string{
		"switch {",
		"case " + order.low + " < " + order.high + ":", "\treturn -1",
		"case " + order.low + " > " + order.high + ":", "\treturn 1",
		"}",
		"return 0",
	}
	if cmpName, ok := f.nameFor("cmp", call.Pos()); ok && !order.float && cmpName != "a" && cmpName != "b" {
		body = []string{fmt.Sprintf("return %s.Compare(%s, %s)", cmpName, order.low, order.high)}
		r.needs = append(r.needs, "cmp")
	}
	compare := funcLiteral("func(a, b "+elem+") int", body, f.indent(call.Pos()))
	r.text = fmt.Sprintf("%s.%s(%s, %s)", slicesName, genericSorts[name], f.source(call.Args[0]), compare)
	return r
}

// funcLiteral lays out a func literal in a way that gofmt leaves alone.
func funcLiteral(signature string, body []string, indent string) string {
	const longest = 90 // gofmt breaks one of over 100 bytes
	if len(body) == 1 && len(signature)+len(body[0]) <= longest {
		return signature + " { " + body[0] + " }"
	}
	inner := "\n" + indent + "\t"
	return signature + " {" + inner + strings.Join(body, inner) + "\n" + indent + "}"
}

// An order says that element a goes before b exactly when low < high.
type order struct {
	elem      types.Type
	low, high string // as "a.pos.y"
	float     bool
}

func (f *file) orderOf(s, less ast.Expr) (o order, ok bool) {
	slice, isSlice := f.info.TypeOf(s).Underlying().(*types.Slice)
	literal, isLiteral := less.(*ast.FuncLit)
	if !isSlice || !isLiteral || len(literal.Body.List) != 1 || f.mayLieIn(s, slice.Elem()) {
		return o, false
	}
	result, isReturn := literal.Body.List[0].(*ast.ReturnStmt)
	if !isReturn || len(result.Results) != 1 {
		return o, false
	}
	compare, isBinary := ast.Unparen(result.Results[0]).(*ast.BinaryExpr)
	if !isBinary || compare.Op != token.LSS && compare.Op != token.GTR {
		return o, false
	}
	params := f.info.TypeOf(literal).(*types.Signature).Params()
	names := map[types.Object]string{params.At(0): "a", params.At(1): "b"}
	left, leftKey := f.keyOf(compare.X, s)
	right, rightKey := f.keyOf(compare.Y, s)
	key, isBasic := f.info.TypeOf(compare.X).Underlying().(*types.Basic)
	if names[left] == "" || names[right] == "" || left == right || leftKey != rightKey || !isBasic {
		return o, false
	}
	o = order{slice.Elem(), names[left] + leftKey, names[right] + rightKey, key.Info()&types.IsFloat != 0}
	if compare.Op == token.GTR {
		o.low, o.high = o.high, o.low
	}
	return o, true
}

// keyOf takes s[i].pos.y apart into i and ".pos.y". The index is nil if e has another form.
func (f *file) keyOf(e, s ast.Expr) (index types.Object, fields string) {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		index, fields = f.keyOf(e.X, s)
		return index, fields + "." + e.Sel.Name
	case *ast.IndexExpr:
		if i, ok := e.Index.(*ast.Ident); ok && f.sameVariable(e.X, s) {
			return f.info.Uses[i], ""
		}
	}
	return nil, ""
}

// sameVariable reports whether x and y are the same variable, or the same path of fields from one.
func (f *file) sameVariable(x, y ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Ident:
		y, ok := y.(*ast.Ident)
		return ok && f.info.Uses[x] == f.info.Uses[y]
	case *ast.SelectorExpr:
		y, ok := y.(*ast.SelectorExpr)
		return ok && x.Sel.Name == y.Sel.Name && f.sameVariable(x.X, y.X)
	}
	return false
}

// mayLieIn reports whether a field on the path s could be part of an element, as node.children is when node
// points into it. The sort would then change what s means. A variable is never part of one.
func (f *file) mayLieIn(s ast.Expr, elem types.Type) bool {
	selector, ok := s.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	name := selector.Sel.Name // it may also be reached through an embedded pointer
	return holds(elem, func(field *types.Var) bool {
		return field.Name() == name || field.Embedded() && isPointer(field.Type())
	}) ||
		f.mayLieIn(selector.X, elem)
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// holds reports whether the memory of a t may hold a field that matches.
func holds(t types.Type, matches func(*types.Var) bool) bool {
	if _, unknown := types.Unalias(t).(*types.TypeParam); unknown {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holds(t.Elem(), matches)
	case *types.Struct:
		for field := range t.Fields() {
			if matches(field) || holds(field.Type(), matches) {
				return true
			}
		}
	}
	return false
}
