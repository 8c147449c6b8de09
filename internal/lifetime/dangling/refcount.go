package dangling

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// countDepth is how many calls deep the counting may be.
const countDepth = 2

// testsCount reports whether a function branches on an integer in memory that it counts down. What it releases on
// only some paths is then taken to wait for the last reference, which a caller who goes on using it still has.
func (a *analysis) testsCount(fn *ir.Function, depth int, inResults bool) bool {
	counter := counter{analysis: a, depth: depth, seen: map[ir.Value]bool{}}
	for instr := range source.Instructions(fn) {
		counter.note(instr)
	}
	for _, b := range fn.Blocks {
		switch exit := b.Control().(type) {
		case *ir.If:
			if counter.decides(exit.Cond) {
				return true
			}
		case *ir.ConstantSwitch:
			if counter.decides(exit.Tag) {
				return true
			}
		case *ir.Return:
			for i := range exit.Results {
				if inResults && counter.decides(returned(exit, i)) {
					return true
				}
			}
		}
	}
	return false
}

// A counter finds the values of a function that depend on what it counts down.
type counter struct {
	*analysis
	depth   int
	counted []any // by counterKey, and the lowered values
	seen    map[ir.Value]bool
}

// counterKey returns the field or package variable that an address is of, or else its type.
func counterKey(addr ir.Value) any {
	if key, ok := variableKey(addr); ok {
		return key
	}
	return addr.Type().String()
}

func variableKey(addr ir.Value) (key string, ok bool) {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return fmt.Sprint(addr.X.Type(), " ", addr.Field), true
	case *ir.Global:
		return addr.String(), true
	}
	return "", false
}

func (c *counter) note(instr ir.Instruction) {
	lowered := func(where, v ir.Value) {
		if _, n := addend(v); (n == -1 || isNamedForReferences(where)) && !isConstant(v) {
			c.counted = append(c.counted, counterKey(where), v)
		}
	}
	switch instr := instr.(type) {
	case *ir.Store:
		if _, isLocal := instr.Addr.(*ir.Alloc); !isLocal {
			lowered(instr.Addr, instr.Val)
		}
	case *ir.MapUpdate:
		lowered(instr.Map, instr.Value)
	case *ir.Call:
		args := instr.Call.Args
		switch name := atomicName(&instr.Call); {
		case strings.HasPrefix(name, "Add"):
			if n, ok := integer(args[1]); !ok || n != 1 {
				c.counted = append(c.counted, counterKey(args[0]), instr)
			}
		case strings.HasPrefix(name, "CompareAndSwap"):
			lowered(args[0], args[2])
		}
	}
}

// isNamedForReferences tells a count that changes by any amount from the likes of hit points.
func isNamedForReferences(addr ir.Value) bool {
	selected, ok := addr.(*ir.FieldAddr)
	if !ok || typeid.Struct(selected.X.Type()) == nil {
		return false
	}
	name := strings.ToLower(typeid.Struct(selected.X.Type()).Field(selected.Field).Name())
	return slices.ContainsFunc([]string{"ref", "refs", "refcount", "refcnt", "references"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

func atomicName(call *ir.CallCommon) string {
	if f := op.Declared(call.StaticCallee()); f != nil && f.Pkg() != nil && f.Pkg().Name() == "atomic" && len(call.Args) > 0 {
		if name := f.Name(); name != "Add" || len(call.Args) == 2 {
			return name
		}
	}
	return ""
}

func (c *counter) decides(v ir.Value) bool {
	if c.seen[v] {
		return false
	}
	c.seen[v] = true
	if slices.Contains(c.counted, any(v)) {
		return true
	}
	switch v := v.(type) {
	case *ir.Load:
		return slices.Contains(c.counted, counterKey(v.X))
	case *ir.MapLookup:
		return slices.Contains(c.counted, counterKey(v.X))
	case *ir.Call:
		if atomicName(&v.Call) != "" {
			return slices.Contains(c.counted, counterKey(v.Call.Args[0]))
		}
		return c.callCounts(v)
	case *ir.BinOp, *ir.UnOp, *ir.Convert, *ir.ChangeType, *ir.Phi, *ir.Extract:
		return slices.ContainsFunc(v.(ir.Instruction).Operands(nil), func(operand *ir.Value) bool { return c.decides(*operand) })
	}
	return false
}

func (c *counter) callCounts(call *ir.Call) bool {
	callee := call.Call.StaticCallee()
	if _, isBasic := call.Type().Underlying().(*types.Basic); !isBasic || callee == nil || c.depth == 0 {
		return false
	}
	if pkg := c.Program.Source.PackageOf(callee); pkg == nil || pkg.Standard && pkg != c.Program.Source.PackageOf(call.Parent()) {
		return false
	}
	body := c.Program.Source.Body(callee)
	return body != nil && c.testsCount(body, c.depth-1, true)
}
