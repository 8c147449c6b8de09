package steady

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Guards returns the claims of a block that lies behind checks which their own branches satisfy: once for
// a nil or flag check, and amortized for a check of capacity, of a key in a cache or of what a pool gave.
func Guards(b *ir.BasicBlock, env *constprop.Env, branches *controlflow.Analysis) []Claim {
	var claims []Claim
	for test := range controlflow.Tests(b) {
		if isPoolMiss(test) {
			claims = append(claims, Claim{Class: finding.Amortized})
		}
		if place, ok := enlarges(test, b, env); ok {
			claims = append(claims, Claim{finding.Amortized, Undo{place, drops}})
		}
		addr, claim := checked(test)
		if addr == nil || isTransient(addr, env) {
			continue
		}
		claim.Unless.Place = placeOf(addr)
		g := guard{claim.Unless, branches}
		if claim.Class == finding.Once && g.runsOnce(b, test.Arm) ||
			claim.Class == finding.Amortized && g.isSatisfiedAfter(b, test.Arm) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// isPoolMiss reports whether a test has found that a sync.Pool was empty: what Get returned is nil, or
// failed a type assertion.
func isPoolMiss(test controlflow.Test) bool {
	subject, isZero := test.Zero()
	if subject == nil {
		subject, isZero = test.Cond, !test.Holds
	}
	if part, ok := subject.(*ir.Extract); ok {
		subject = part.Tuple
	}
	if assert, ok := subject.(*ir.TypeAssert); ok {
		subject = assert.X
	}
	call, ok := subject.(*ir.Call)
	if !ok || !isZero || call.Call.StaticCallee() == nil {
		return false
	}
	f, declared := call.Call.StaticCallee().Object().(*types.Func)
	return declared && f.FullName() == "(*sync.Pool).Get"
}

// enlarges reports whether b lies where a test of a slice's capacity leads to a new slice, which then goes
// back where the old one came from. That is an append written by hand.
func enlarges(test controlflow.Test, b *ir.BasicBlock, env *constprop.Env) (Place, bool) {
	slice := capacityIn(test.Cond, 0)
	if slice == nil {
		return Place{}, false
	}
	for _, instr := range inLineWith(b, test.Arm) {
		if made, ok := instr.(ir.Value); ok && isFresh(made) {
			if place, ok := goesBack(slice, made, env); ok {
				return place, true
			}
		}
	}
	return Place{}, false
}

// inLineWith returns the instructions in an arm of a test that lie on the way to b, or from it on.
func inLineWith(b, arm *ir.BasicBlock) []ir.Instruction {
	var all []ir.Instruction
	for _, other := range b.Parent().Blocks {
		if arm.Dominates(other) && (other.Dominates(b) || b.Dominates(other)) {
			all = append(all, other.Instrs...)
		}
	}
	return all
}

// checked returns the address or map that a test is about, and the claim if its branch satisfies it.
func checked(test controlflow.Test) (ir.Value, Claim) {
	claim := func(class finding.Class, how change) Claim { return Claim{class, Undo{how: how}} }
	subject, isZero := test.Zero()
	if subject == nil {
		subject, isZero = test.Cond, !test.Holds
	}
	reset := zeroes
	if call, ok := subject.(*ir.Call); ok && source.Builtin(&call.Call) == "len" && isZero {
		subject, reset = call.Call.Args[0], empties
	}
	if part, ok := subject.(*ir.Extract); ok {
		subject = part.Tuple
	}
	if lookup, ok := subject.(*ir.MapLookup); ok && isZero {
		return lookup.X, claim(finding.Amortized, deletes)
	}
	switch addr := readFrom(subject); {
	case addr != nil && isZero:
		return addr, claim(finding.Once, reset)
	case addr != nil && subject == test.Cond:
		return addr, claim(finding.Once, raises)
	}
	return readFrom(capacityIn(test.Cond, 0)), claim(finding.Amortized, drops)
}

// readFrom returns the address that v is loaded from, plainly or atomically, or nil.
func readFrom(v ir.Value) ir.Value {
	switch v := v.(type) {
	case *ir.Load:
		return v.X
	case *ir.Call:
		if strings.HasPrefix(atomicOp(&v.Call), "Load") {
			return v.Call.Args[0]
		}
	}
	return nil
}

func atomicOp(call *ir.CallCommon) string {
	if callee := call.StaticCallee(); callee != nil && len(call.Args) > 0 {
		if f, ok := callee.Object().(*types.Func); ok && f.Pkg() != nil && f.Pkg().Path() == "sync/atomic" {
			return f.Name()
		}
	}
	return ""
}

// capacityIn returns a slice whose capacity an expression depends on, or nil.
func capacityIn(v ir.Value, depth int) ir.Value {
	switch v := v.(type) {
	case *ir.Call:
		if source.Builtin(&v.Call) == "cap" {
			return v.Call.Args[0]
		}
	case *ir.BinOp:
		if depth < 4 {
			return cmp.Or(capacityIn(v.X, depth+1), capacityIn(v.Y, depth+1))
		}
	}
	return nil
}

// written returns the address or map that an instruction writes to, and the value.
func written(instr ir.Instruction) (to, value ir.Value) {
	switch instr := instr.(type) {
	case *ir.Store:
		return instr.Addr, instr.Val
	case *ir.MapUpdate:
		return instr.Map, instr.Value
	case *ir.Call:
		if op := atomicOp(&instr.Call); strings.HasPrefix(op, "Store") || strings.Contains(op, "Swap") {
			return instr.Call.Args[0], instr.Call.Args[len(instr.Call.Args)-1]
		}
	}
	return nil, nil
}

type guard struct {
	Undo
	branches *controlflow.Analysis
}

// satisfies reports whether an instruction makes the check come out the other way next time.
func (g guard) satisfies(instr ir.Instruction, depth int) bool {
	if to, value := written(instr); to != nil {
		return placeOf(to) == g.Place && (g.how == deletes || source.IsZero(value) == (g.how == raises))
	}
	if call, ok := instr.(*ir.Call); ok && depth < 3 {
		if callee := call.Call.StaticCallee(); callee != nil {
			body := g.branches.BodyBeside(callee, call.Parent())
			return body != nil && g.isAlwaysSatisfied(body.Blocks[0], depth+1)
		}
	}
	return false
}

// runsOnce reports whether a run of b, which lies in an arm of the check, leaves the check satisfied.
// A check that panics once it is satisfied guards against misuse: something must undo it before the next call.
func (g guard) runsOnce(b, arm *ir.BasicBlock) bool {
	if slices.ContainsFunc(arm.Preds[0].Succs, g.branches.NeverReturns) {
		return false
	}
	for ; b != arm; b = b.Idom() {
		if g.isAlwaysSatisfied(b, 0) {
			return true
		}
	}
	return g.isAlwaysSatisfied(arm, 0)
}

// isAlwaysSatisfied reports whether every ordinary path from start satisfies the check before it leaves.
func (g guard) isAlwaysSatisfied(start *ir.BasicBlock, depth int) bool {
	seen := map[*ir.BasicBlock]bool{}
	var escapes func(*ir.BasicBlock) bool
	escapes = func(b *ir.BasicBlock) bool {
		if seen[b] || g.branches.NeverReturns(b) || b != start && g.branches.IsErrorPath(b) {
			return false
		}
		seen[b] = true
		return !start.Dominates(b) ||
			!slices.ContainsFunc(b.Instrs, func(instr ir.Instruction) bool { return g.satisfies(instr, depth) }) &&
				(len(b.Succs) == 0 || slices.ContainsFunc(b.Succs, escapes))
	}
	return !escapes(start)
}

// isSatisfiedAfter reports whether the check is satisfied within its arm, on the way to b or from it on.
// Reslicing does not add capacity, so the arm in which a buffer is large enough does not count.
func (g guard) isSatisfiedAfter(b, arm *ir.BasicBlock) bool {
	return slices.ContainsFunc(inLineWith(b, arm), func(instr ir.Instruction) bool {
		_, value := written(instr)
		return g.satisfies(instr, 0) && (g.how != drops || value == nil || isFresh(value) || isCopied(value))
	})
}

// isFresh reports whether v is a slice or map that has just been made.
func isFresh(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.MakeSlice, *ir.MakeMap:
		return true
	case *ir.Slice:
		_, literal := v.X.(*ir.Alloc)
		return literal
	}
	return false
}

// isCopied reports whether v is the result of a function, which may have moved a slice to a larger one.
func isCopied(v ir.Value) bool {
	call, ok := v.(*ir.Call)
	return ok && source.Builtin(&call.Call) == ""
}

// Undoes returns the changes that a function makes to lasting places.
func Undoes(fn *ir.Function) []Undo {
	var all []Undo
	for instr := range source.Instructions(fn) {
		if call, ok := instr.(*ir.Call); ok && (source.Builtin(&call.Call) == "delete" || source.Builtin(&call.Call) == "clear") {
			all = append(all, Undo{placeOf(call.Call.Args[0]), deletes})
		}
		to, value := written(instr)
		if _, isMap := instr.(*ir.MapUpdate); to == nil || isMap || isTransient(to, nil) {
			continue
		}
		for _, how := range changesBy(value, placeOf(to), instr.Block()) {
			all = append(all, Undo{placeOf(to), how})
		}
		if s, ok := value.Type().Underlying().(*types.Struct); ok {
			all = append(all, overwritten(value, s)...)
		}
	}
	return all
}

func changesBy(value ir.Value, place Place, b *ir.BasicBlock) []change {
	var changes []change
	_, constant := value.(*ir.Const)
	if basic, ok := value.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsBoolean != 0 {
		if !constant {
			return []change{zeroes, raises}
		} else if !source.IsZero(value) {
			return []change{raises}
		}
	}
	slice, resliced := value.(*ir.Slice)
	if source.IsZero(value) {
		changes = append(changes, zeroes, empties)
	} else if resliced && slice.High != nil && source.IsZero(slice.High) {
		changes = append(changes, empties)
	}
	if resliced && cutsFront(slice) || (source.IsZero(value) || isFresh(value)) && !isChecked(place, b) {
		changes = append(changes, drops)
	}
	return changes
}

// isChecked reports whether b lies behind a test of a place, as code does that makes or trims a buffer
// only when it has to.
func isChecked(place Place, b *ir.BasicBlock) bool {
	for test := range controlflow.Tests(b) {
		if addr, _ := checked(test); addr != nil && placeOf(addr) == place {
			return true
		}
	}
	return false
}

// overwritten returns the changes to the fields that a struct literal leaves at their zero values.
func overwritten(value ir.Value, s *types.Struct) []Undo {
	var all []Undo
	literal, _ := value.(*ir.CompositeValue)
	for i := range s.NumFields() {
		if source.IsZero(value) || literal != nil && source.IsZero(literal.Values[i]) {
			place := fieldPlace(value.Type(), i)
			all = append(all, Undo{place, zeroes}, Undo{place, empties}, Undo{place, drops})
		}
	}
	return all
}
