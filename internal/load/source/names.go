package source

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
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
