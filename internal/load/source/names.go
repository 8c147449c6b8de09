package source

import (
	"cmp"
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

// IsMarked reports whether fn is declared under //hot:frame, or named by one.
func (p *Program) IsMarked(fn *ir.Function) bool {
	pkg := p.PackageOf(fn)
	decl, _ := fn.Source().(*ast.FuncDecl)
	return decl != nil && pkg != nil && pkg.IsMarked(decl)
}

// IsMarked reports whether one of the package's functions is a root. A postponed one is built from a copy of
// its declaration, so they go by position.
func (p *Package) IsMarked(decl *ast.FuncDecl) bool {
	return p.prog.MarkedByName[decl.Pos()] || slices.ContainsFunc(p.Directives().Funcs, func(d *directive.OnFunc) bool {
		return d.Verb == directive.Frame && d.Func.Pos() == decl.Pos()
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

// GlobalName returns the qualified name of a package variable.
func GlobalName(g *ir.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

// TypeArgsOf returns the type arguments of an instance, or of the receiver of a method value.
func TypeArgsOf(fn *ir.Function) []types.Type {
	if f, ok := fn.Object().(*types.Func); ok && len(fn.TypeArgs()) == 0 && typeid.Receiver(f) != nil {
		return slices.Collect(typeid.Receiver(f).TypeArgs().Types())
	}
	return fn.TypeArgs()
}

// CompareFuncs orders functions by where they are, in a way that does not depend on when they were loaded.
func (p *Program) CompareFuncs(a, b *ir.Function) int {
	if a == b {
		return 0
	}
	start := func(fn *ir.Function) (file string, offset int) {
		if fn.Source() == nil {
			return fn.String(), 0
		}
		in := p.Fset.File(fn.Source().Pos())
		return in.Name(), in.Offset(fn.Source().Pos())
	}
	fileA, offsetA := start(a)
	fileB, offsetB := start(b)
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(offsetA, offsetB))
}

// Elements returns the values in a variadic argument list or a slice literal, or nil if list is neither.
func Elements(list ir.Value) (elements []ir.Value) {
	slice, ok := list.(*ir.Slice)
	if !ok {
		return nil
	}
	array, ok := slice.X.(*ir.Alloc)
	if !ok {
		return nil
	}
	for _, instr := range *array.Referrers() {
		if addr, ok := instr.(*ir.IndexAddr); ok {
			for _, use := range *addr.Referrers() {
				if store, ok := use.(*ir.Store); ok {
					elements = append(elements, store.Val)
				}
			}
		}
	}
	return elements
}
