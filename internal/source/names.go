package source

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/directive"
	"github.com/zeroalloc/zeroalloc/internal/typeid"
)

// Outermost returns the declared function, or the package initializer, that is or holds fn.
func Outermost(fn *ir.Function) *ir.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// IsWrapper reports whether fn stands for a method value (x.M) or a method expression (T.M).
func IsWrapper(fn *ir.Function) bool {
	return strings.HasSuffix(fn.Name(), "$bound") || strings.HasSuffix(fn.Name(), "$thunk")
}

// Name returns the name of the Outermost of fn as //hot:trust spells it.
func Name(fn *ir.Function) string {
	fn = Outermost(fn)
	if f, ok := fn.Object().(*types.Func); ok {
		return typeid.Func(f)
	}
	return fn.Pkg.Pkg.Path() + ".init"
}

// Label returns a short name for messages: "World.Step", or "func literal in World.Step".
func Label(fn *ir.Function) string {
	if fn.Parent() != nil {
		if _, loop := fn.Source().(*ast.RangeStmt); loop {
			return "loop body in " + Label(Outermost(fn))
		}
		return "func literal in " + Label(Outermost(fn))
	}
	if f, ok := fn.Object().(*types.Func); ok {
		return typeid.Short(f)
	}
	return "init"
}

// Instructions yields the instructions of fn, block by block.
func Instructions(fn *ir.Function) iter.Seq[ir.Instruction] {
	return func(yield func(ir.Instruction) bool) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// Builtin returns the name of the built-in function that a call is of, or "".
func Builtin(call *ir.CallCommon) string {
	if b, ok := call.Value.(*ir.Builtin); ok {
		return b.Name()
	}
	return ""
}

// Quote returns an expression or simple statement on one short line, for a message.
func Quote(n ast.Node) string {
	const limit = 60
	text := strings.Join(strings.Fields(spell(n)), " ")
	if call, ok := n.(*ast.CallExpr); ok && utf8.RuneCountInString(text) > limit {
		text = types.ExprString(call.Fun) + "(…)"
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
		return types.ExprString(n)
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

// IsMarked reports whether fn is declared under //hot:frame.
func (p *Program) IsMarked(fn *ir.Function) bool {
	pkg := p.PackageOf(fn)
	return pkg != nil && slices.ContainsFunc(pkg.Directives().Funcs, func(d *directive.OnFunc) bool {
		return d.Verb == directive.Frame && ast.Node(d.Func) == fn.Source()
	})
}

// IsCompiledOut reports whether a block lies behind a constant condition that rules it out.
func IsCompiledOut(b *ir.BasicBlock) bool {
	for ; b != nil; b = b.Idom() {
		if len(b.Preds) != 1 {
			continue
		}
		if branch, ok := b.Preds[0].Control().(*ir.If); ok {
			if c, ok := branch.Cond.(*ir.Const); ok && c.Value != nil && constant.BoolVal(c.Value) != (b == b.Preds[0].Succs[0]) {
				return true
			}
		}
	}
	return false
}

// IsTestFile reports whether a file is compiled only into tests.
func IsTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

// IsZero reports whether v is nil, or the constant zero value of its type.
func IsZero(v ir.Value) bool {
	switch c, ok := v.(*ir.Const); {
	case !ok:
		return false
	case c.Value == nil:
		return true
	case c.Value.Kind() == constant.Bool:
		return !constant.BoolVal(c.Value)
	case c.Value.Kind() == constant.String:
		return constant.StringVal(c.Value) == ""
	default:
		return constant.Sign(c.Value) == 0
	}
}
