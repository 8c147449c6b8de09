package usage

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func (g *Graph) addFunc(fn *ir.Function) {
	var operands []*ir.Value
	for instr := range source.Instructions(fn) {
		if source.IsCompiledOut(instr.Block()) {
			continue
		}
		operands = instr.Operands(operands[:0])
		g.addInstruction(instr, operands)
	}
	if f := op.Declared(fn); f != nil && f.Exported() && g.hasHiddenImporters(f.Pkg()) {
		for _, param := range fn.Params {
			if carried(param.Type()) == "Option" {
				link(g.unknown, g.at(param))
			}
		}
		for i := range fn.Signature.Results().Len() {
			if carries(fn.Signature.Results().At(i).Type()) {
				link(g.at(result{fn, i}), g.outside)
			}
		}
	}
}

func (g *Graph) addInstruction(instr ir.Instruction, operands []*ir.Value) {
	switch instr := instr.(type) {
	case ir.CallInstruction:
		g.addCall(instr)
	case *ir.Store:
		g.send(instr.Val, instr.Addr)
	case *ir.MapUpdate:
		g.send(instr.Key, instr.Map)
		g.send(instr.Value, instr.Map)
	case *ir.Return:
		for i, v := range instr.Results {
			g.send(v, result{instr.Parent(), i})
			if instr.Parent().Parent() == nil || !carries(v.Type()) {
				continue
			}
			if _, complete := callsOfLiteral(instr.Parent()); !complete { // its callers may be anywhere
				g.lose(v)
			}
		}
	case *ir.FieldAddr:
		if carries(instr.Type()) {
			move(g.field(instr.X.Type(), instr.Field), g.at(instr), instr.Type())
		}
	case *ir.Field:
		if carries(instr.Type()) {
			move(g.field(instr.X.Type(), instr.Field), g.at(instr), instr.Type())
		}
	case *ir.CompositeValue:
		for i, v := range instr.Values {
			if typeid.Struct(instr.Type()) == nil {
				g.send(v, instr)
			} else if carries(v.Type()) {
				move(g.at(v), g.field(instr.Type(), i), v.Type())
			}
		}
	case *ir.MakeClosure:
		g.addClosure(instr)
	case *ir.Extract:
		if carries(instr.Type()) {
			move(g.extracted(instr), g.at(instr), instr.Type())
		}
	case *ir.MapLookup:
		g.derive(instr, instr.X)
	case *ir.Range:
		g.derive(instr, instr.X)
	case *ir.Load, *ir.IndexAddr, *ir.Index, *ir.Slice, *ir.Phi:
		for _, operand := range operands {
			g.derive(instr.(ir.Value), *operand)
		}
	case *ir.BinOp, *ir.BlankStore, *ir.Alloc, *ir.MakeSlice, *ir.MakeMap:
	default: // conversions and channels
		for _, operand := range operands {
			g.lose(*operand)
		}
		if v, ok := instr.(ir.Value); ok && carries(v.Type()) {
			link(g.unknown, g.at(v))
		}
		g.loseFields(instr)
	}
}

// loseFields gives up on the arenas in a struct that is converted to another type.
func (g *Graph) loseFields(instr ir.Instruction) {
	change, ok := instr.(*ir.ChangeType)
	if !ok || typeid.Struct(change.Type()) == nil || typeid.Struct(change.X.Type()) == nil {
		return
	}
	for i := range typeid.Struct(change.Type()).NumFields() {
		if carries(typeid.Struct(change.Type()).Field(i).Type()) {
			link(g.field(change.X.Type(), i), g.outside)
			link(g.unknown, g.field(change.Type(), i))
		}
	}
}

func (g *Graph) send(v ir.Value, to any) {
	if carries(v.Type()) {
		move(g.at(v), g.at(to), v.Type())
	}
}

func (g *Graph) lose(v ir.Value) {
	if v != nil && carries(v.Type()) {
		move(g.at(v), g.outside, v.Type())
		if isShared(v.Type()) {
			link(g.unknown, g.at(v))
		}
	}
}

func (g *Graph) derive(v, from ir.Value) {
	if from != nil && carries(from.Type()) {
		move(g.at(from), g.at(v), v.Type())
	}
}

func (g *Graph) extracted(e *ir.Extract) *node {
	switch tuple := e.Tuple.(type) {
	case *ir.Call:
		return g.at(result{tuple, e.Index})
	case *ir.MapLookup:
		return g.at(tuple)
	case *ir.Next:
		return g.at(tuple.Iter)
	}
	p := new(node)
	link(g.unknown, p)
	link(p, g.outside)
	return p
}

func (g *Graph) addClosure(closure *ir.MakeClosure) {
	fn := closure.Fn.(*ir.Function)
	for i, bound := range closure.Bindings {
		switch f, _ := fn.Object().(*types.Func); {
		case op.Of(f) == op.Reset, op.Of(f) == op.Rewind:
			g.resets = append(g.resets, action{closure, bound})
		case source.IsWrapper(fn):
			g.lose(bound)
		default:
			g.send(bound, fn.FreeVars[i])
		}
	}
}

func (g *Graph) addCall(site ir.CallInstruction) {
	call := site.Common()
	if call.IsInvoke() && slices.Contains([]string{"Reset", "Rewind", "Next"}, call.Method.Name()) {
		g.mayResetEmbedded = true
	}
	switch o := op.OfCall(call); {
	case source.Builtin(call) != "":
		for _, arg := range call.Args {
			if site.Value() != nil && carries(site.Value().Type()) {
				g.send(arg, site.Value())
			} else if source.Builtin(call) == "copy" {
				g.send(arg, call.Args[0])
			}
		}
	case o.MakesArena() && site.Value() != nil:
		g.made = append(g.made, g.newOrigin(site.Value()))
	case o == op.WithReserve && site.Value() != nil:
		g.options = append(g.options, g.newOrigin(site.Value()).call)
	case o == op.WithOptions && site.Value() != nil:
		link(g.at(call.Args[0]), g.at(site.Value()))
	case o == op.For:
		g.bind(site, &ir.CallCommon{Value: call.Args[2], Args: []ir.Value{call.Args[0], call.Args[1]}})
	case o == op.Reserve:
		g.reserves = append(g.reserves, site)
	case o.Takes():
		g.takes = append(g.takes, site)
	case o == op.Reset || o == op.Rewind || o == op.Next || o == op.Current:
		if o != op.Current {
			g.resets = append(g.resets, action{site, call.Args[0]})
		}
		if (o == op.Next || o == op.Current) && site.Value() != nil {
			g.send(call.Args[0], site.Value())
		}
	case o == op.Mark || o == op.Defer || o == op.NoEffect:
	default:
		g.bind(site, call)
	}
}

func (g *Graph) newOrigin(call *ir.Call) *origin {
	o := &origin{call: call, calls: []*ir.Call{call}, reserved: map[string]bool{}}
	g.at(call).origins = []*origin{o}
	g.pending = append(g.pending, g.at(call))
	return o
}

// bind links the arguments and results of a call that an instruction makes to those of its callees.
func (g *Graph) bind(site ir.CallInstruction, call *ir.CallCommon) {
	results := call.Signature().Results()
	matters := false
	for _, arg := range call.Args {
		matters = matters || carries(arg.Type())
	}
	for v := range results.Variables() {
		matters = matters || carries(v.Type())
	}
	if !matters {
		return
	}
	callees, complete := g.flow.Callees(call, site.Parent())
	for i, arg := range call.Args {
		followed := complete
		for _, callee := range callees {
			params := callee.Body.Params
			if at := len(params) - len(call.Args) + i; at >= 0 && carries(params[at].Type()) && isIndexed(callee.Body) {
				g.send(arg, params[at])
			} else {
				followed = false
			}
		}
		if !followed {
			g.lose(arg)
		}
	}
	for _, callee := range callees {
		g.callers[callee.Body] = append(g.callers[callee.Body], caller{site, call})
	}
	for i := range results.Len() {
		if site.Value() == nil || !carries(results.At(i).Type()) {
			continue
		}
		to := g.at(result{site.Value(), i})
		if results.Len() == 1 {
			to = g.at(site.Value())
		}
		followed := complete
		for _, callee := range callees {
			followed = followed && isIndexed(callee.Body) && carries(callee.Body.Signature.Results().At(i).Type())
			g.at(result{callee.Body, i}).resultOf, to.returnedBy = callee.Body, site.Value()
			move(g.at(result{callee.Body, i}), to, results.At(i).Type())
		}
		if !followed {
			link(g.unknown, to)
		}
	}
}

// isIndexed reports whether the graph holds the body of a function whose signature has an arena.
func isIndexed(fn *ir.Function) bool { return fn.Pkg != nil && fn.Pkg.Pkg.Path() != op.ArenaPath }
