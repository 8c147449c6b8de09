package steady

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A shortage is a test that has found a slice too small.
type shortage struct {
	slice    ir.Value
	byLength bool     // and not by capacity
	need     ir.Value // what its size is compared with
	orEqual  bool     // a size that equals the need is too small as well
	via      *ir.Call // of the accessor that reads the slice, or nil
	cond     ir.Value // the test, or nil
	arm      *ir.BasicBlock
}

// tooSmall returns the shortage that a test has found, or the zero one.
func (a *Analysis) tooSmall(test check) shortage {
	cmp, ok := test.Cond.(*ir.BinOp)
	if !ok || !typeid.IsInteger(cmp.X.Type()) {
		return shortage{}
	}
	hasSize := func(v ir.Value, builtin string) bool {
		v, _ = a.accessed(v, test.via)
		return sizeIn(v, builtin, 0) != nil
	}
	lesser, greater, isOrder := test.Order()
	if !isOrder && (cmp.Op == token.EQL) == test.Holds {
		if lesser, greater = cmp.X, cmp.Y; hasSize(cmp.Y, "cap") || !hasSize(cmp.X, "cap") && !hasSize(cmp.X, "len") {
			lesser, greater = greater, lesser
		}
		if isOneOf(greater, token.MUL, token.SHL) || isOneOf(lesser, token.QUO, token.SHR) { // it is mostly empty, and is to shrink
			return shortage{}
		}
	} else if !isOrder {
		return shortage{}
	}
	lesser, via := a.accessed(lesser, test.via)
	_, isPlain := lesser.(*ir.Call)
	orEqual := isPlain && (!isOrder || (cmp.Op == token.LEQ || cmp.Op == token.GEQ) == test.Holds)
	if p, ok := greater.(*ir.Parameter); ok && test.via != nil {
		greater = via.Call.Args[slices.Index(p.Parent().Params, p)]
	}
	if slice := sizeIn(lesser, "cap", 0); slice != nil {
		return shortage{slice, false, greater, orEqual, via, cmp, test.Arm}
	}
	return shortage{sizeIn(lesser, "len", 0), true, greater, orEqual, via, cmp, test.Arm}
}

func isOneOf(v ir.Value, ops ...token.Token) bool {
	op, ok := v.(*ir.BinOp)
	if !ok {
		return false
	}
	_, byConstant := op.Y.(*ir.Const)
	_, ofConstant := op.X.(*ir.Const)
	return (byConstant || ofConstant) && slices.Contains(ops, op.Op)
}

// sizeIn returns a slice with whose length or capacity an expression grows, or nil.
func sizeIn(v ir.Value, builtin string, depth int) ir.Value {
	switch v := v.(type) {
	case *ir.Call:
		if source.Builtin(&v.Call) == builtin && isSlice(v.Call.Args[0].Type()) {
			return v.Call.Args[0]
		}
	case *ir.Convert:
		return sizeIn(v.X, builtin, depth)
	case *ir.BinOp:
		if depth < 4 && (v.Op == token.ADD || v.Op == token.MUL) {
			return cmp.Or(sizeIn(v.X, builtin, depth+1), sizeIn(v.Y, builtin, depth+1))
		} else if depth < 4 && (v.Op == token.SUB || v.Op == token.QUO || v.Op == token.SHR || v.Op == token.SHL) {
			return sizeIn(v.X, builtin, depth+1)
		}
	}
	return nil
}

// isMetBy reports whether v can be a new slice that ends the shortage. A size that is a constant must reach
// the need, and one that is not must be computed from the need or from the old size.
func (s shortage) isMetBy(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.MakeSlice:
		if s.byLength {
			return s.isMetAt(v.Len, v.Block())
		}
		return s.isMetAt(v.Cap, v.Block())
	case *ir.Slice:
		if array, ok := typeid.Deref(v.X.Type()).Underlying().(*types.Array); ok {
			_, isFresh := v.X.(*ir.Alloc)
			size := ir.Value(ir.NewConst(constant.MakeInt64(array.Len()), types.Typ[types.Int], nil))
			if s.byLength && v.High != nil {
				size = v.High
			}
			return isFresh && s.isMetAt(size, v.Block())
		}
		return (v.Low == nil || source.IsZero(v.Low)) && v.Max == nil && s.isMetBy(v.X)
	case *ir.ChangeType:
		return s.isMetBy(v.X)
	case *ir.Call, *ir.Extract, *ir.Phi:
		return true
	}
	return false
}

func (s shortage) isMetAt(size ir.Value, b *ir.BasicBlock) bool {
	fixed, isFixed := size.(*ir.Const)
	need, isNeedFixed := s.need.(*ir.Const)
	call, isCall := size.(*ir.Call)
	switch {
	case s.orEqual && isSame(size, s.need), isCall && s.isOldSize(call):
		return false
	case s.isUsedUp(): // the next block is used up too, unless it is larger
		return s.feeds(size) || isComputedFrom(size, func(v ir.Value) bool { return isSum(v) && isSame(v, s.need) })
	case isFixed && isNeedFixed:
		return fixed.Value != nil && need.Value != nil && fixed.Int64() >= max(need.Int64(), 1)
	case isNeedFixed:
		return true
	case isFixed:
		return fixed.Value != nil && isAtMost(s.need, fixed.Int64()-when(s.orEqual, int64(1)), b)
	}
	wanted := map[any]bool{}
	eachOperand(s.need, func(v ir.Value) { wanted[spelling(v)] = true })
	wanted[spelling(s.slice)] = true
	return isComputedFrom(size, func(v ir.Value) bool { return wanted[spelling(v)] })
}

// isUsedUp reports whether the test is of the room that is left: it counts the length against the capacity.
func (s shortage) isUsedUp() bool {
	return !s.byLength && s.cond != nil && isComputedFrom(s.cond, func(v ir.Value) bool {
		call, ok := v.(*ir.Call)
		return ok && source.Builtin(&call.Call) == "len" && isSame(call.Call.Args[0], s.slice)
	})
}

// isOutgrownBy reports whether v is computed from the slice that is too small, other than by measuring or cloning it.
func (s shortage) isOutgrownBy(v ir.Value) bool {
	return isComputedFrom(v, func(step ir.Value) bool {
		_, isOp := step.(*ir.BinOp)
		call, isCall := step.(*ir.Call)
		return (isOp || isCall && !slices.Contains([]string{"len", "cap"}, source.Builtin(&call.Call)) && calleeName(call) != "slices.Clone") &&
			s.feeds(step)
	})
}

// fallsShort reports whether a callee makes v with a size that does not end a shortage, whatever it is passed.
func (a *Analysis) fallsShort(s shortage, v ir.Value, inCallee bool, depth int) bool {
	switch v := v.(type) {
	case *ir.Call:
		body := a.nearbyBodyOf(v)
		return body != nil && depth < maxDepth && slices.ContainsFunc(slices.Collect(body.Returns()), func(b *ir.BasicBlock) bool {
			return a.fallsShort(s, controlflow.Result(b.Control().(*ir.Return), 0), true, depth+1)
		})
	case *ir.Slice:
		_, isFresh := v.X.(*ir.Alloc)
		return inCallee && isFresh && v.Block().Index == 0 && !s.isMetBy(v)
	case *ir.MakeSlice:
		isPassed := isComputedFrom(v, func(v ir.Value) bool { _, ok := v.(*ir.Parameter); return ok })
		return inCallee && s.isUsedUp() && !(isPassed && s.isPassedOn()) && !s.isOutgrownBy(v)
	}
	return false
}

// isPassedOn reports whether some call after the test is given the slice, or a size that is computed from it.
func (s shortage) isPassedOn() (found bool) {
	eachIn(s.arm, func(instr ir.Instruction) {
		if call, ok := instr.(*ir.Call); ok && source.Builtin(&call.Call) == "" {
			found = found || slices.ContainsFunc(call.Call.Args, s.feeds)
		}
	})
	return found
}

// feeds reports whether v is computed from the slice that is too small.
func (s shortage) feeds(v ir.Value) bool {
	return isComputedFrom(v, func(v ir.Value) bool { return spelling(v) == spelling(s.slice) })
}

func isSum(v ir.Value) bool {
	op, ok := v.(*ir.BinOp)
	return ok && op.Op == token.ADD
}

func isComputedFrom(v ir.Value, matches func(ir.Value) bool) (found bool) {
	eachOperand(v, func(operand ir.Value) { found = found || matches(operand) })
	return found
}

// isOldSize reports whether a call measures the slice that is too small, and gives no more than was tested.
func (s shortage) isOldSize(call *ir.Call) bool {
	name := source.Builtin(&call.Call)
	if name != "len" && (name != "cap" || s.byLength) {
		return false
	}
	measured := call.Call.Args[0]
	return isSame(measured, s.slice) || s.via != nil && spelling(measured) == spelling(s.slice) && !isSame(call, s.need)
}

// isAtMost reports whether a test on the way to a block has found v to be no more than a limit.
func isAtMost(v ir.Value, limit int64, b *ir.BasicBlock) bool {
	for test := range controlflow.Tests(b) {
		lesser, greater, _ := test.Order()
		if cmp, ok := test.Cond.(*ir.BinOp); ok && (cmp.Op == token.EQL && test.Holds || cmp.Op == token.NEQ && !test.Holds) {
			lesser, greater = cmp.X, cmp.Y
		}
		if c, ok := greater.(*ir.Const); ok && isSame(lesser, v) && c.Value != nil && c.Value.Kind() == constant.Int && c.Int64() <= limit {
			return true
		}
	}
	return false
}

// spelling returns one key for all loads of a location, and any other value itself.
func spelling(v ir.Value) any {
	if at, from := (locator{}).source(v); from != nil {
		return at
	}
	return v
}

// eachOperand visits the nearest values that v is computed from, other than constants and addresses.
func eachOperand(v ir.Value, visit func(ir.Value)) {
	const limit = 32
	seen := map[ir.Value]bool{}
	for queue := []ir.Value{v}; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
		switch v := queue[0].(type) {
		case nil, *ir.Const, *ir.Builtin, *ir.Function:
		default:
			if seen[v] {
				continue
			}
			seen[v] = true
			visit(v)
			_, isLoad := v.(*ir.Load)
			if instr, ok := v.(ir.Instruction); ok && !isLoad {
				for _, operand := range instr.Operands(nil) {
					queue = append(queue, *operand)
				}
			}
		}
	}
}

// largeBuffer is the capacity above which dropping a buffer is taken for a rare safeguard.
const largeBuffer = 1024

// tooLarge returns the slice whose size a test has found to be above a large constant, or nil.
func tooLarge(test controlflow.Test) ir.Value {
	lesser, greater, _ := test.Order()
	if limit, ok := lesser.(*ir.Const); ok && limit.Value != nil && limit.Value.Kind() == constant.Int && limit.Int64() >= largeBuffer {
		return cmp.Or(sizeIn(greater, "cap", 0), sizeIn(greater, "len", 0))
	}
	return nil
}

// isOverSmallLimit reports whether a test has found a size to be above a constant, which is not rare.
func isOverSmallLimit(test controlflow.Test) bool {
	lesser, _, _ := test.Order()
	_, isFixed := lesser.(*ir.Const)
	return isFixed && tooLarge(test) == nil
}

// doubledBy returns the slice of which v is a new one of at least twice the size, and which size that is.
func doubledBy(v ir.Value) (old ir.Value, size Invariant) {
	made, ok := v.(*ir.MakeSlice)
	if !ok {
		return nil, 0
	}
	if old = halfOf(made.Len, "len"); old != nil {
		return old, KeepsLength
	}
	return halfOf(made.Cap, "cap"), KeepsCapacity
}

// halfOf returns a slice whose length or capacity is at most half of a size, or nil.
func halfOf(size ir.Value, builtin string) ir.Value {
	isAtLeast := func(v ir.Value, n int64) bool {
		c, ok := v.(*ir.Const)
		return ok && c.Value != nil && c.Value.Kind() == constant.Int && c.Int64() >= n
	}
	measured := func(v ir.Value) ir.Value {
		_, isCall := v.(*ir.Call)
		return when(isCall, sizeIn(v, builtin, 0))
	}
	switch size := size.(type) {
	case *ir.Call:
		for _, arg := range when(source.Builtin(&size.Call) == "max", size.Call.Args) {
			if half := halfOf(arg, builtin); half != nil {
				return half
			}
		}
	case *ir.BinOp:
		switch {
		case size.Op == token.MUL && isAtLeast(size.X, 2):
			return measured(size.Y)
		case size.Op == token.MUL && isAtLeast(size.Y, 2), size.Op == token.SHL && isAtLeast(size.Y, 1):
			return measured(size.X)
		case size.Op == token.ADD && isAtLeast(size.Y, 0):
			return halfOf(size.X, builtin)
		}
	}
	return nil
}
