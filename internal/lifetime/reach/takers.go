package reach

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// CallMayTake is MayTake for a dynamic call within a function.
func (x *Index) CallMayTake(call *ir.CallCommon, within *ir.Function) bool {
	callees, complete := x.graph.Callees(call, within)
	return !complete || slices.ContainsFunc(callees, func(c callgraph.Callee) bool { return x.MayTake(c.Body) })
}

// MayTake reports whether a function can get arena memory other than from its arguments, or change which
// arena or mark its caller works with.
func (x *Index) MayTake(fn *ir.Function) bool {
	return reaches(fn, x.takers, func(fn *ir.Function, visit func(*ir.Function)) bool {
		if o := op.Of(op.Declared(fn)); o != op.None {
			return takes(o)
		}
		if !x.IsOwn(fn) && !x.IsNearArena(fn) {
			return false
		}
		if body := x.prog.Source.Body(fn); body != fn {
			if body != nil {
				visit(body)
			}
			return false
		}
		return x.takesItself(fn, visit)
	})
}

func takes(o op.Op) bool {
	return o.Takes() || o == op.Mark || o == op.Current || o == op.For || o == op.Unknown
}

// takesItself reports whether fn's own instructions show that it may take. If not, it has visited its callees.
func (x *Index) takesItself(fn *ir.Function, visit func(*ir.Function)) bool {
	var dynamic []*ir.CallCommon
	for instr := range source.Instructions(fn) {
		if x.touchesArena(instr) {
			return true
		}
		if call, ok := instr.(ir.CallInstruction); ok && call.Common().StaticCallee() == nil && source.Builtin(call.Common()) == "" {
			dynamic = append(dynamic, call.Common())
		}
	}
	for named := range namedBy(fn) {
		if takes(op.Of(op.Declared(named))) {
			return true
		}
		visit(named)
	}
	for _, call := range dynamic {
		callees, complete := x.graph.Callees(call, fn)
		if !complete {
			return true
		}
		for _, callee := range callees {
			visit(callee.Body)
		}
	}
	return false
}

// touchesArena reports whether an instruction stores an arena, or names a scratch place.
func (x *Index) touchesArena(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.Store:
		if op.IsArena(instr.Val.Type()) {
			return true
		}
	case *ir.Field:
		return x.places.Field(instr.X.Type(), instr.Field) != nil
	case *ir.FieldAddr:
		if x.places.At(instr) != nil {
			return true
		}
	}
	return len(x.places) > 0 && slices.ContainsFunc(instr.Operands(nil), func(operand *ir.Value) bool {
		global, ok := (*operand).(*ir.Global)
		return ok && x.places.At(global) != nil
	})
}

// reaches reports whether a path leads from start to a goal. Expand says whether a node is one, or else visits
// its successors. All the nodes on the way are decided too, and noted in known, so that none is expanded twice.
func reaches[N comparable](start N, known map[N]bool, expand func(node N, visit func(N)) bool) bool {
	if is, ok := known[start]; ok {
		return is
	}
	var found []N
	predecessors := map[N][]N{}
	known[start] = false
	for pending := []N{start}; len(pending) > 0; pending = pending[1:] {
		node := pending[0]
		isGoal := expand(node, func(next N) {
			is, seen := known[next]
			if predecessors[next] = append(predecessors[next], node); is {
				found = append(found, node)
			} else if !seen {
				known[next], pending = false, append(pending, next)
			}
		})
		if isGoal {
			found = append(found, node)
		}
	}
	for ; len(found) > 0; found = found[1:] {
		if node := found[0]; !known[node] {
			known[node], found = true, append(found, predecessors[node]...)
		}
	}
	return known[start]
}
