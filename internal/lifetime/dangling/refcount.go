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

// testsCount reports whether a function branches on an integer in memory that it counts down, or up to another field
// of its struct. What it releases on only some paths is then taken to wait for the last reference, which a caller who
// goes on using it still has.
func (f *function) testsCount() bool { return len(f.counts()) > 0 }

// countTests returns the blocks that end in such a test.
func (a *analysis) countTests(fn *ir.Function, depth int, inResults bool) (tests []*ir.BasicBlock) {
	counter := counter{analysis: a, depth: depth, seen: map[ir.Value]bool{}}
	for instr := range source.Instructions(fn) {
		counter.note(instr)
	}
	for _, b := range fn.Blocks {
		isTest := false
		switch exit := b.Control().(type) {
		case *ir.If:
			isTest = counter.decides(exit.Cond)
		case *ir.ConstantSwitch:
			isTest = counter.decides(exit.Tag)
		case *ir.Return:
			for i := range exit.Results {
				isTest = isTest || inResults && counter.decides(returned(exit, i))
			}
		}
		if isTest {
			tests = append(tests, b)
		}
	}
	return tests
}

// countTestBefore returns the test of a count, in the function at hand, on one side of which a Put is made, or nil.
func (f *function) countTestBefore(why *cause) *ir.BasicBlock {
	if why.isOfArena() || why.through.Parent() != f.fn {
		return nil
	}
	for b := why.through.Block(); b != nil; b = b.Idom() {
		if len(b.Preds) == 1 && slices.Contains(f.counts(), b.Preds[0]) {
			return b.Preds[0]
		}
	}
	return nil
}

// isCountedAgain reports whether a use lies between the test of a count that may have put the memory back, and
// another. The function then has a reference left to drop.
func (f *function) isCountedAgain(why *cause) bool {
	test := f.countTestBefore(why)
	return test != nil && !why.through.Block().Dominates(f.block) && slices.ContainsFunc(f.counts(), func(later *ir.BasicBlock) bool {
		return later != test && f.block.Dominates(later) && countOf(later) == countOf(test)
	})
}

// countOf returns what tells the count that a block tests from the function's others, if it is a field.
func countOf(test *ir.BasicBlock) string {
	for _, operand := range operandsOf(*test.Control().Operands(nil)[0]) {
		if selected := fieldRead(operand); selected != nil {
			key, _ := variableKey(selected)
			return key
		}
	}
	return ""
}

// fieldRead returns the field whose value or length v is, or nil.
func fieldRead(v ir.Value) *ir.FieldAddr {
	switch v := v.(type) {
	case *ir.Load:
		selected, _ := v.X.(*ir.FieldAddr)
		return selected
	case *ir.Convert:
		return fieldRead(v.X)
	case *ir.Call:
		if atomicName(&v.Call) != "" {
			selected, _ := v.Call.Args[0].(*ir.FieldAddr)
			return selected
		}
		return fieldRead(lengthOperand(v))
	}
	return nil
}

// A counter finds the values of a function that depend on what it counts.
type counter struct {
	*analysis
	depth   int
	counted []any             // by counterKey, and the lowered values
	raised  []any             // by counterKey
	seen    map[ir.Value]bool // whether each decides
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
		} else if n == 1 && !isConstant(v) {
			c.raised = append(c.raised, counterKey(where))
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
			} else {
				c.raised = append(c.raised, counterKey(args[0]))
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
	if _, ok := c.seen[v]; !ok {
		c.seen[v] = false
		c.seen[v] = c.dependsOnCount(v)
	}
	return c.seen[v]
}

// reachesTotal reports whether v compares a field that is counted up with one beside it that is not.
func (c *counter) reachesTotal(v ir.Value) bool {
	test, ok := v.(*ir.BinOp)
	if !ok || len(c.raised) == 0 || !typeid.IsBoolean(v.Type()) {
		return false
	}
	x, y := fieldRead(test.X), fieldRead(test.Y)
	return x != nil && y != nil && isSamePlace(x.X, y.X) && slices.Contains(c.raised, counterKey(x)) != slices.Contains(c.raised, counterKey(y))
}

func (c *counter) dependsOnCount(v ir.Value) bool {
	if slices.Contains(c.counted, any(v)) || c.reachesTotal(v) {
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
	return body != nil && len(c.countTests(body, c.depth-1, true)) > 0
}
