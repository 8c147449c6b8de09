package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// operate adds the edges of a function of package arena or sync.Pool.
func (k *call) operate(o op.Op, t target) {
	switch {
	case o.Takes():
		k.take(o, t)
	case o == op.Put && op.Declared(t.fn).Pkg().Path() == "sync":
		k.giveAway(t.args[1], pooled, "a pool")
	case o == op.Insert:
		k.giveAway(t.args[1], pooled, "a table")
	case o == op.NewContainer, o == op.NewHeap:
		k.point(k.result, "", k.newObject(local, k.site))
	case o.IsOfContainer():
		k.operateContainer(o, t)
	case o == op.For:
		k.callBack(t, 2, []*node{k.anyLasting, nil})
	case o == op.Unknown:
		k.lose(t.args, "arena."+source.Label(t.fn)+", which is newer than this linter")
		if !k.isCold && slices.ContainsFunc(k.common.Args, func(arg ir.Value) bool { return op.IsArena(arg.Type()) }) {
			k.point(k.result, anywhere, k.newObject(taken, k.site))
		}
	case o == op.Defer:
		k.callBack(t, 1, t.args[2:])
	default:
		k.copy(k.anyLasting, k.result)
	}
}

func (k *call) take(o op.Op, t target) {
	memory := k.lasting // an arena that is filled off the frame path may last a whole level
	if !k.isCold {
		memory = k.newObject(taken, k.site)
		if k.common.StaticCallee() == t.fn {
			memory.arena = k.outermost(k.common.Args[0])
		}
	}
	results := t.fn.Signature.Results()
	k.point(k.result, resultPath(0, results.Len() > 1), memory)
	if o != op.Push && o != op.Append {
		return
	}
	k.copy(t.args[1], k.result) // it may have room
	slice := results.At(0).Type()
	moved := new(node)
	k.point(moved, "", memory)
	k.copyElements(t.args[1], moved, slice)
	if o == op.Push {
		k.store(k.result, "", t.args[2])
	} else {
		k.copyElements(t.args[2], k.result, slice)
	}
}

// outermost follows a parameter up to the argument that it is in this context.
func (c *context) outermost(v ir.Value) ir.Value {
	for {
		param, ok := v.(*ir.Parameter)
		if !ok || len(c.callers) != 1 || !c.callers[0].isDirect(c.fn) {
			return v
		}
		v, c = c.callers[0].common.Args[slices.Index(c.fn.Params, param)], c.callers[0].context
	}
}
