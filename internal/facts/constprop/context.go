package constprop

import (
	"cmp"
	"encoding/binary"
	"go/constant"
	"go/types"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Context is what a caller knows of a call.
type Context struct {
	Args     []Value      // one for each parameter, or none
	TypeArgs []types.Type // one for each type parameter, nil where it is not known, or none

	// Of a func literal.
	Captured *[]Value
	Types    *Instance
	Maker    *Env

	// Fitting lists the function's appends for which the caller has made sure of room.
	Fitting []*ir.Call
}

// Enter returns the context in which a func value runs, given its arguments.
func (v Value) Enter(args []Value) Context {
	c := Context{Args: args}
	if v.Func.Parent() != nil {
		c.Captured, c.Types, c.Maker = v.Fields, v.Types, v.Maker
		return c
	}
	for _, arg := range source.TypeArgsOf(v.Func) {
		c.TypeArgs = append(c.TypeArgs, v.Types.Concrete(arg))
	}
	return c
}

// Passed returns c without what is too old for any callee to get.
func (c Context) Passed() Context {
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = arg.passed(0)
	}
	return c
}

// A World holds the Envs of one component of a program.
type World struct {
	src       *source.Program
	graph     *callgraph.Graph
	envs      map[envKey]*Env
	instances map[envKey]*Instance
	numbers   map[any]uint64 // of what a key names
	sizes     map[*ir.Global]*proof.Bounds
	numFields func() *proof.Interval

	empty  Context
	proofs map[bool]*proof.Cache // by whether the caller has sized a buffer, which lets more callees be read
}

type envKey struct {
	fn      *ir.Function
	context string
	depth   int8
}

// NewWorld returns an empty World.
func NewWorld(src *source.Program, graph *callgraph.Graph) *World {
	numFields := sync.OnceValue(func() *proof.Interval { return fieldRange(graph) })
	return &World{src, graph, map[envKey]*Env{}, map[envKey]*Instance{}, map[any]uint64{}, map[*ir.Global]*proof.Bounds{}, numFields, Context{}, map[bool]*proof.Cache{false: {}, true: {}}}
}

// Env returns fn in a context. Contexts that differ only in what fn cannot test share one.
func (w *World) Env(fn *ir.Function, c Context) *Env { return w.env(fn, c, 0) }

func (w *World) env(fn *ir.Function, c Context, depth int8) *Env {
	args := c.Args
	if c.Args = nil; len(args) == len(fn.Params) {
		for i, p := range fn.Params {
			if arg := w.relevant(args[i], p).passed(0); arg != (Value{}) {
				if c.Args == nil {
					c.Args = make([]Value, len(args))
				}
				c.Args[i] = arg
			}
		}
	}
	if c.Captured != nil {
		c.Captured = Value{Fields: c.Captured}.passed(0).Fields
	}
	key := envKey{fn, w.Key(c), depth}
	if w.envs[key] == nil {
		w.envs[key] = &Env{Fn: fn, Types: cmp.Or(c.Types, w.instance(fn, c.TypeArgs)), world: w, context: w.stored(c), depth: depth}
	}
	return w.envs[key]
}

// stored returns a copy of c. Most contexts say nothing, and share one.
func (w *World) stored(c Context) *Context {
	if len(c.Args)+len(c.TypeArgs)+len(c.Fitting) == 0 && c.Captured == nil && c.Types == nil && c.Maker == nil {
		return &w.empty
	}
	return new(c)
}

// Coarse returns e's function with only what says where calls lead: functions, types and origins. It passes on
// no more than that, and so has far fewer contexts below it.
func (e *Env) Coarse() *Env {
	c := *e.context
	c.Captured, c.Fitting = Value{Fields: c.Captured}.coarse().Fields, nil
	if args := (Value{Fields: &e.context.Args}).coarse().Fields; args != nil {
		c.Args = *args
	} else {
		c.Args = nil
	}
	key := envKey{e.Fn, e.world.Key(c), coarseDepth}
	if e.world.envs[key] == nil {
		e.world.envs[key] = &Env{Fn: e.Fn, Types: e.Types, world: e.world, context: e.world.stored(c), isCoarse: true}
	}
	return e.world.envs[key]
}

// coarseDepth tells the key of a coarse Env from all others.
const coarseDepth = -1

func (w *World) instance(fn *ir.Function, args []types.Type) *Instance {
	params := fn.TypeParams()
	if len(args) == 0 || params.Len() != len(args) {
		return nil
	}
	key := envKey{fn: fn, context: w.Key(Context{TypeArgs: args})}
	if w.instances[key] == nil {
		w.instances[key] = &Instance{typeid.Args{}}
		for i, arg := range args {
			w.instances[key].args[params.At(i)] = arg
		}
	}
	return w.instances[key]
}

// relevant returns an argument without what cannot matter to the function that gets it.
func (w *World) relevant(arg Value, p *ir.Parameter) Value {
	switch {
	case arg == Value{} || !isTested(p, map[ir.Value]bool{}):
		return Value{}
	case arg.Const != nil && !slices.ContainsFunc(*p.Referrers(), isComparison) && (arg.Const.Kind() == constant.Float ||
		arg.Const.Kind() == constant.String && p.Parent().Signature.Variadic() && w.src.PackageOf(p.Parent()).Tier() != source.Standard && onlyPasses(p)):
		return Value{} // such as each format that a logger is given
	case arg.Nil == NotNil && arg.Func == nil && arg.Type == nil && !slices.ContainsFunc(*p.Referrers(), isComparison):
		arg.Nil = MaybeNil
	}
	return arg
}

func isComparison(instr ir.Instruction) bool {
	op, ok := instr.(*ir.BinOp)
	if !ok {
		return false
	}
	basic, ok := op.Type().Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

func onlyPasses(p *ir.Parameter) bool {
	return !slices.ContainsFunc(*p.Referrers(), func(instr ir.Instruction) bool {
		call, isCall := instr.(ir.CallInstruction)
		_, isBoxed := instr.(*ir.MakeInterface)
		return !isBoxed && (!isCall || source.Builtin(call.Common()) != "")
	})
}

// isTested reports whether v can get to a branch, a call, a result or a site, and is not only stored or
// used as an index.
func isTested(v ir.Value, seen map[ir.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(*v.Referrers(), func(instr ir.Instruction) bool {
		switch instr := instr.(type) {
		case *ir.Store:
			_, isVariable := instr.Addr.(*ir.Alloc)
			return instr.Val == v && (isVariable || hasLength(v.Type()))
		case *ir.IndexAddr:
			return instr.X == v && isDispatched(v.Type())
		case *ir.Index, *ir.FieldAddr, *ir.Load, *ir.MapLookup, *ir.BlankStore:
			return false
		case *ir.BinOp, *ir.UnOp, *ir.Convert, *ir.Phi, *ir.Field:
			result := instr.(ir.Value)
			return hasLength(result.Type()) || isTested(result, seen)
		}
		return true
	})
}

// Key returns a string that two contexts share if they say the same. It is "" if c says nothing.
func (w *World) Key(c Context) string {
	var key []byte
	for i, arg := range c.Args {
		if arg != (Value{}) {
			key = w.appendValue(append(key, 'a', byte(i)), arg)
		}
	}
	for i, arg := range c.TypeArgs {
		if arg != nil {
			key = w.appendNumber(append(key, 't', byte(i)), typeid.Of(arg))
		}
	}
	for _, call := range c.Fitting {
		key = w.appendNumber(append(key, 'f'), call)
	}
	if closure := (Value{Fields: c.Captured, Types: c.Types, Maker: c.Maker}); closure != (Value{}) {
		key = w.appendValue(append(key, 'c'), closure)
	}
	return string(key)
}

func (w *World) appendNumber(key []byte, of any) []byte {
	if w.numbers[of] == 0 {
		w.numbers[of] = uint64(len(w.numbers) + 1)
	}
	return binary.AppendUvarint(key, w.numbers[of])
}

// A flatValue is a Value without the parts that are not comparable, or not unique.
type flatValue struct {
	Value
	constant, typ string
	bounds        proof.Bounds
}

func (w *World) appendValue(key []byte, v Value) []byte {
	flat := flatValue{Value: v, bounds: proof.Unbounded()}
	flat.Const, flat.Bounds, flat.Type, flat.Fields, flat.Inner = nil, nil, nil, nil, nil
	if v.Const != nil {
		flat.constant = v.Const.Kind().String() + v.Const.ExactString()
	}
	if v.Bounds != nil {
		flat.bounds = *v.Bounds
	}
	if v.Type != nil {
		flat.typ = typeid.Of(v.Type)
	}
	key = w.appendNumber(key, flat)
	if v.Fields != nil {
		for _, field := range *v.Fields {
			key = w.appendValue(append(key, 'm'), field)
		}
	}
	if v.Inner != nil {
		key = w.appendValue(append(key, 'i'), *v.Inner)
	}
	return append(key, ')')
}
