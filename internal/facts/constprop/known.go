// Package constprop works out what is known of a function's values in one calling context, and which of its
// branches that rules out. Nothing here is safe for concurrent use.
package constprop

import (
	"fmt"
	"go/constant"
	"go/types"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Bounds on the contexts of one function. Past the first, a new context keeps only what decides dynamic
// calls. Past the second, it keeps nothing.
const (
	maxContexts         = 64
	maxDispatchContexts = 1024
)

// Nilness says whether a value is nil.
type Nilness uint8

// The answers.
const (
	MaybeNil Nilness = iota
	IsNil
	NotNil
)

// A Value is what holds of an IR value whenever it is computed. The zero Value says nothing.
type Value struct {
	Const  constant.Value
	Nil    Nilness
	Bounds *proof.Bounds // of an integer, slice or string
	Fields *[]Value      // of a struct, if any is known

	Func    *ir.Function
	Closure *ir.MakeClosure
	Env     *Env          // in which Func was named, if it has free variables or type parameters
	MadeIn  *machine.Func // whose copy of the func literal it is, if that is known

	Type  types.Type // dynamic type, with no type parameters
	Inner *Value     // the value within the interface

	Origin callgraph.Place // where to trace it from, if neither Func nor Type is known

	// Transient is set if what a callee grows through this argument is dropped with the frame.
	Transient bool

	// Roomy is set for a map on a caller's stack that has room for all that is ever assigned to it.
	Roomy bool
}

// HasOrigin reports whether v.Origin is set.
func (v Value) HasOrigin() bool { return v.Origin != callgraph.Place{} }

// A Context is what a caller knows of a call.
type Context struct {
	Args     []Value      // one for each parameter, or none
	TypeArgs []types.Type // one for each type parameter, nil where it is not known, or none
	Closure  *ir.MakeClosure
	Outer    *Env // in which a func literal was made

	// Fitting lists the function's appends for which the caller has made sure of room.
	Fitting []*ir.Call
}

// A World holds the Envs of a program.
type World struct {
	src      *source.Program
	flow     *callgraph.Graph
	envs     map[envKey]*Env
	contexts map[*ir.Function]int
	origins  map[callgraph.Place]int
	depth    int
}

type envKey struct {
	fn      *ir.Function
	context string
}

// NewWorld returns an empty World.
func NewWorld(src *source.Program, resolver *callgraph.Graph) *World {
	return &World{src: src, flow: resolver, envs: map[envKey]*Env{}, contexts: map[*ir.Function]int{}, origins: map[callgraph.Place]int{}}
}

// Env returns fn in a context, or in a coarser one if fn has too many.
func (w *World) Env(fn *ir.Function, c Context) *Env {
	c = relevant(fn, c)
	key := envKey{fn, w.Key(c)}
	if w.envs[key] == nil && w.contexts[fn] >= maxContexts {
		for i := range c.Args {
			c.Args[i] = dispatchOnly(c.Args[i])
		}
		if key.context = w.Key(c); w.envs[key] == nil && w.contexts[fn] >= maxDispatchContexts {
			c, key.context = Context{}, ""
		}
	}
	if w.envs[key] == nil {
		w.contexts[fn]++
		w.envs[key] = newEnv(w, fn, c)
	}
	return w.envs[key]
}

// relevant returns a copy of c without what cannot matter to fn.
func relevant(fn *ir.Function, c Context) Context {
	args := c.Args
	c.Args = nil
	if len(args) != len(fn.Params) {
		return c
	}
	for i, p := range fn.Params {
		arg := args[i]
		if len(*p.Referrers()) == 0 {
			arg = Value{}
		} else if arg.Nil == NotNil && arg.Func == nil && arg.Type == nil && !isCompared(p) {
			arg.Nil = MaybeNil
		}
		c.Args = append(c.Args, arg)
	}
	return c
}

func isCompared(p *ir.Parameter) bool {
	for _, instr := range *p.Referrers() {
		if _, ok := instr.(*ir.BinOp); ok {
			return true
		}
	}
	return false
}

func dispatchOnly(v Value) Value {
	if v.Nil == NotNil && v.Func == nil && v.Type == nil {
		v.Nil = MaybeNil
	}
	v.Const, v.Bounds, v.Fields, v.Inner = nil, nil, nil, nil
	return v
}

// Key returns a string that two contexts share if they say the same. It is "" if c says nothing.
func (w *World) Key(c Context) string {
	var b strings.Builder
	for i, arg := range c.Args {
		if arg != (Value{}) {
			fmt.Fprintf(&b, "%d:", i)
			w.writeKey(&b, arg)
		}
	}
	for i, arg := range c.TypeArgs {
		if arg != nil {
			fmt.Fprintf(&b, "%d[%s]", i, typeid.Of(arg))
		}
	}
	for _, call := range c.Fitting {
		fmt.Fprintf(&b, "fits %p", call)
	}
	if c.Outer != nil {
		fmt.Fprintf(&b, "in %p %p", c.Outer, c.Closure)
	}
	return b.String()
}

func (w *World) writeKey(b *strings.Builder, v Value) {
	fmt.Fprintf(b, "(%d %t %t", v.Nil, v.Transient, v.Roomy)
	if v.Const != nil {
		b.WriteString(" " + v.Const.ExactString())
	}
	if v.Bounds != nil {
		fmt.Fprint(b, *v.Bounds)
	}
	if v.Func != nil {
		fmt.Fprintf(b, " %p %p %p %p", v.Func, v.Closure, v.Env, v.MadeIn)
	}
	if v.Type != nil {
		b.WriteString(" " + typeid.Of(v.Type))
	}
	if v.Fields != nil {
		for _, field := range *v.Fields {
			w.writeKey(b, field)
		}
	}
	if v.Inner != nil {
		w.writeKey(b, *v.Inner)
	}
	if v.HasOrigin() {
		if w.origins[v.Origin] == 0 {
			w.origins[v.Origin] = len(w.origins) + 1
		}
		fmt.Fprintf(b, " from %d", w.origins[v.Origin])
	}
	b.WriteByte(')')
}
