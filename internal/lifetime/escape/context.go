package escape

import (
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const (
	// maxCopies bounds the chains of calls that get a copy of a function to themselves. Later ones share a
	// copy for each call instruction.
	maxCopies        = 32
	maxLibraryCopies = 4 // under one call that leaves the user's code
)

// An origin is the root that a context is under.
type origin struct {
	label string
	pkg   *source.Package
}

// A context is a copy of a function.
type context struct {
	*analysis
	fn            *ir.Function
	root          *origin
	types         typeid.Args
	flags         map[ir.Value]bool // the parameters that are constant
	lastingParams []*ir.Parameter   // that can only point to lasting memory
	nodes         map[ir.Value]*node
	callers       []*call // several if it is shared or recursive

	isCold  bool         // under //hot:cold or //hot:trust
	library *libraryCall // that it is under, or nil
}

// A site is an instruction in a context.
type site struct {
	*context
	instr ir.Instruction
}

type copyKey struct {
	fn      *ir.Function
	library *libraryCall
}

type contextKey struct {
	copyKey
	caller *context // nil for a shared copy
	instr  ir.Instruction
	isHome bool // it is in the package of its root, where findings are placed
	isCold bool
}

func (a *analysis) newContext(fn *ir.Function, root *origin, types typeid.Args) *context {
	c := &context{analysis: a, fn: fn, root: root, types: types, nodes: map[ir.Value]*node{}}
	a.entered[fn] = append(a.entered[fn], c)
	a.later(func() {
		for instr := range source.Instructions(fn) {
			if c.canRun(instr.Block()) && !c.isAbandoned() {
				site{c, instr}.translate()
			}
		}
	})
	return c
}

// calleeContext returns the copy of fn for a call, or nil if there may be no more.
func (k *call) calleeContext(fn *ir.Function, types typeid.Args) *context {
	key := contextKey{copyKey{fn: fn}, k.context, k.instr, k.root.pkg == k.Program.Source.PackageOf(fn), k.isCold || k.Policy.IsCold(fn) || k.Policy.Trusts(fn, k.root.pkg)}
	limit := maxCopies
	if key.library = k.libraryCallTo(fn); key.library != nil {
		limit = maxLibraryCopies
	}
	lastingParams := k.lastingArguments(fn)
	isOrdinary := key.library == nil && k.isOrdinary(fn, lastingParams)
	if isOrdinary {
		key.caller, key.instr = nil, nil
	}
	if c := k.contexts[key]; c != nil {
		return c
	}
	if !isOrdinary && (k.copies[key.copyKey] >= limit || k.isUnder(fn)) {
		key.caller, types = nil, nil
		if c := k.contexts[key]; c != nil {
			return c
		}
	}
	if key.library != nil {
		if key.library.contexts++; !key.library.admits() {
			return nil
		}
	}
	c := k.newContext(fn, k.root, types)
	c.isCold, c.library = key.isCold, key.library
	if key.caller != nil || isOrdinary {
		c.flags, c.lastingParams = k.flagsFor(fn), lastingParams
	}
	k.contexts[key] = c
	k.copies[key.copyKey]++
	return c
}

// isUnder reports whether one of the nearest callers is fn. Longer cycles end at the bound on copies.
func (c *context) isUnder(fn *ir.Function) bool {
	for range 8 {
		if c.fn == fn || len(c.callers) == 0 {
			break
		}
		c = c.callers[0].context
	}
	return c.fn == fn
}

// node returns the node of a value of the function.
func (c *context) node(v ir.Value) *node {
	if _, isConstant := v.(ir.Constant); isConstant || v == nil {
		return nil
	}
	n, ok := c.nodes[v]
	if ok {
		return n
	}
	switch {
	case !op.HoldsPointers(c.types.Apply(v.Type())):
		return nil
	case c.isLasting(v):
		return c.anyLasting
	}
	n = &node{library: c.library}
	c.nodes[v] = n
	switch v := v.(type) {
	case *ir.Global:
		c.point(n, "", c.refill(c.Scratch.At(v), typeid.Deref(v.Type()), site{}).cell)
	case *ir.Function:
		c.point(n, "", site{context: c}.newFunc(v))
	}
	return n
}

// typeArguments returns what the type parameters stand for in a function that this one names.
func (c *context) typeArguments(fn *ir.Function) typeid.Args {
	if fn.Parent() != nil {
		return c.types
	}
	if len(fn.TypeArgs()) == 0 || source.IsWrapper(fn) {
		return nil
	}
	body := c.Program.Source.Body(fn)
	if body == nil || body.TypeParams().Len() != len(fn.TypeArgs()) {
		return nil
	}
	args := typeid.Args{}
	for i, arg := range fn.TypeArgs() {
		if arg = c.types.Apply(arg); !typeid.IsGeneric(arg) {
			args[body.TypeParams().At(i)] = arg
		}
	}
	return args
}
