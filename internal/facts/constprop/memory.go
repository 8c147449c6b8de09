package constprop

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// load returns what is at an address.
func (e *Env) load(addr ir.Value) Value {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return e.load(addr.X).field(addr.Field)
	case *ir.Alloc:
		if stored := controlflow.OnlyValue(addr); stored != nil {
			return e.value(stored)
		}
	case *ir.FreeVar:
		return Value{Fields: e.context.Captured}.field(slices.Index(e.Fn.FreeVars, addr))
	}
	return e.value(addr).originOnly()
}

// loaded is load, and also knows the flags and options that nothing in the program can set.
func (e *Env) loaded(load *ir.Load) Value {
	if global, ok := load.X.(*ir.Global); ok && e.world.src.PackageOf(e.Fn).Tier() == source.User {
		if size := e.world.fixedSize(global); size != nil {
			return Value{Nil: NotNil, Bounds: size}
		}
	}
	if v := e.load(load.X); v.Const != nil || v.Nil != MaybeNil || !e.mayBeOption(load) || e.world.graph.Bits(load) != 0 {
		return v
	}
	return e.constant(ir.NewConst(zeroOf(load.Type()), load.Type(), nil))
}

// fixedSize returns the bounds of a package variable that is made as a slice of constant size where it is
// declared, and never assigned again. It is nil for any other.
func (w *World) fixedSize(v *ir.Global) *proof.Bounds {
	size, ok := w.sizes[v]
	if slice, isSlice := typeid.Deref(v.Type()).Underlying().(*types.Slice); ok || !isSlice || isDispatched(slice) {
		return size
	}
	initial := w.graph.OnlyValue(v)
	w.sizes[v] = cmp.Or(sizeOfCut(initial), sizeOfText(initial))
	return w.sizes[v]
}

// mayBeOption reports whether it is worth asking what sets a variable: it is a flag, or it is compared with a
// constant and is a func, or else the user's integer, pointer, interface or string field. The linker can set a string variable.
func (e *Env) mayBeOption(load *ir.Load) bool {
	tier := e.world.src.PackageOf(e.Fn).Tier()
	basic, isBasic := load.Type().Underlying().(*types.Basic)
	_, isPointer := load.Type().Underlying().(*types.Pointer)
	_, isField := load.X.(*ir.FieldAddr)
	isHook := !typeid.IsParam(load.Type()) && (typeid.IsFunc(load.Type()) || typeid.IsInterface(load.Type()) && !typeid.IsError(load.Type()))
	switch {
	case tier == source.Standard:
		return false
	case isBasic && basic.Info()&types.IsBoolean != 0:
		return true
	case typeid.IsFunc(load.Type()) && isHook:
	case tier != source.User || !isPointer && !isHook && !(isBasic && (basic.Info()&types.IsInteger != 0 || isField && typeid.IsString(basic))):
		return false
	}
	return slices.ContainsFunc(*load.Referrers(), func(instr ir.Instruction) bool {
		if op, ok := instr.(*ir.BinOp); ok {
			_, isConstant := op.Y.(*ir.Const)
			return isConstant
		}
		_, isSwitch := instr.(*ir.ConstantSwitch)
		return isSwitch
	})
}

// captured returns what a closure's variables hold. Func literals capture variables by address, so this is
// how they see the parameters of the function around them.
func (e *Env) captured(closure *ir.MakeClosure) *[]Value {
	if closure == nil || closure.Fn.Parent() == nil {
		return nil
	}
	values := make([]Value, len(closure.Bindings))
	for i, variable := range closure.Bindings {
		values[i] = e.load(variable)
	}
	return listOf(values)
}

// Maker returns the Env that made this func literal, if it is one of iter.Pull.
func (e *Env) Maker() *Env { return e.context.Maker }

// lacksBits reports whether x & mask is zero because nothing in the program sets those bits of an option.
func (e *Env) lacksBits(and *ir.BinOp) bool {
	mask, isConstant := and.Y.(*ir.Const)
	if and.Op != token.AND || !isConstant || mask.Value == nil || !slices.ContainsFunc(*and.Referrers(), isComparison) {
		return false
	}
	switch and.X.(type) {
	case *ir.Load, *ir.Call:
		bits, ok := constant.Uint64Val(mask.Value)
		return ok && e.world.graph.Bits(and.X)&bits == 0
	}
	return false
}
