package escape

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An interface value is held like a struct that has a field for each dynamic type. The steps of those fields
// start here.
const firstTypeStep = 0x10000

func (a *analysis) typeStep(t types.Type) path {
	name := typeid.Of(t)
	if a.typeSteps[name] == "" {
		a.typeSteps[name] = path(rune(firstTypeStep + len(a.dynamicTypes)))
		a.dynamicTypes = append(a.dynamicTypes, t)
	}
	return a.typeSteps[name]
}

// dynamicType returns the type that a path in an interface value starts with, or nil if it does not say.
func (a *analysis) dynamicType(p path) (types.Type, path) {
	step, size := utf8.DecodeRuneInString(string(p))
	if step < firstTypeStep {
		return nil, ""
	}
	return a.dynamicTypes[step-firstTypeStep], p[:size]
}

func (s site) box(value *node, t types.Type, to *node) {
	switch t = s.types.Apply(t); {
	case typeid.IsInterface(t):
		s.copy(value, to)
	case typeid.IsGeneric(t):
		s.point(to, anywhere, s.dataless)
		s.move(value, "", to, anywhere, site{})
	default:
		s.point(to, s.typeStep(t), s.dataless)
		s.move(value, "", to, s.typeStep(t), site{})
	}
}

func (s site) unbox(value *node, t types.Type, to *node, into path) {
	switch t = s.types.Apply(t); {
	case typeid.IsInterface(t):
		s.move(value, "", to, into, site{})
	case typeid.IsGeneric(t):
		s.move(value, anywhere, to, into, site{})
	default:
		s.move(value, s.typeStep(t), to, into, site{})
	}
}

// callBack calls an argument of a function that is not followed.
func (k *call) callBack(t target, i int, args []*node) {
	var as *ir.CallCommon
	if k.common.StaticCallee() == t.fn {
		as = &ir.CallCommon{Value: k.common.Args[i]}
	}
	k.callValue(t.args[i], args, as)
}

// callValue calls the functions that a node holds. The call is as the source would have it, or nil.
func (k *call) callValue(value *node, args []*node, as *ir.CallCommon) {
	seen := map[*object]bool{}
	value.watch(func(t *derivation) {
		o := t.to
		if o.kind == unfollowed {
			k.whenNeeded(args, func() { k.demand(t) })
			return
		}
		if seen[o] {
			return
		}
		seen[o] = true
		switch {
		case o.fn != nil:
			k.run(target{o.fn, func() typeid.Args { return o.types }, args, o.contents})
		case o.isIterator:
			k.iterate(o, args[0])
		case o.kind == lasting && as != nil:
			k.runAny(as, nil, args)
		case o.kind == lasting:
			k.lose(args, "a func value from outside the frame")
		}
	})
}

func (k *call) invokeValue() {
	receiver := k.node(k.common.Value)
	if t := k.common.Value.Type(); typeid.IsParam(t) {
		boxed := new(node)
		k.box(receiver, t, boxed)
		receiver = boxed
	}
	k.invoke(receiver, 0)
}

// invoke calls the method of each dynamic type that a node holds.
func (k *call) invoke(receiver *node, depth int) {
	seen := map[any]bool{}
	first := func(key any) bool {
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	untyped := new(node)
	receiver.watch(func(t *derivation) {
		switch typ, step := k.dynamicType(t.at); {
		case t.to.kind == unfollowed:
			k.whenNeeded(append(slices.Clip(k.args), receiver), func() { k.demand(t) })
		case typ == nil || depth > maxPath:
			k.add(untyped, fact{anywhere, pointer{to: t.to}.then(anywhere)}, t, site{})
			if first(untyped) {
				k.runAny(k.common, untyped, k.args)
			}
		case first(step):
			value := new(node)
			k.move(receiver, step, value, "", site{})
			k.invokeOn(value, typ, depth)
		}
	})
}

func (k *call) invokeOn(value *node, t types.Type, depth int) {
	method, embedded := typeid.Method(t, k.common.Method)
	if method == nil {
		return
	}
	for _, i := range embedded {
		inner, innerType := new(node), typeid.Struct(t).Field(i).Type()
		switch {
		case !op.IsPointer(t):
			k.move(value, field(i), inner, "", site{})
		case op.IsPointer(innerType) || typeid.IsInterface(innerType):
			k.load(value, field(i), inner, "")
		default:
			k.offset(value, field(i), inner)
			innerType = types.NewPointer(innerType)
		}
		value, t = inner, innerType
	}
	if typeid.IsInterface(t) {
		k.invoke(value, depth+1)
		return
	}
	if op.IsPointer(t) && !op.IsPointer(method.Signature().Recv().Type()) {
		loaded := new(node)
		k.load(value, "", loaded, "")
		value = loaded
	}
	fn := k.Program.Source.Declared(method)
	if fn == nil {
		k.lose(append(slices.Clip(k.args), value), "a method that has no source")
		return
	}
	args := typeid.Args{}
	if named, ok := types.Unalias(typeid.Deref(t)).(*types.Named); ok && named.TypeArgs().Len() == fn.TypeParams().Len() {
		for i := range named.TypeArgs().Len() {
			args[fn.TypeParams().At(i)] = named.TypeArgs().At(i)
		}
	}
	k.run(target{fn: fn, types: func() typeid.Args { return args }, args: append([]*node{value}, k.args...)})
}

// runAny calls whatever a call can run in any context. The receiver is nil for a func value.
func (k *call) runAny(as *ir.CallCommon, receiver *node, args []*node) {
	if receiver != nil {
		k.load(receiver, "", receiver, anywhere) // the method may be of what it points to
		args = append([]*node{receiver}, args...)
	}
	k.whenNeeded(args, func() { k.runCallees(as, k.fn, args) })
}

func (k *call) runCallees(as *ir.CallCommon, within *ir.Function, args []*node) {
	callees, complete := k.Flow.Callees(as, within)
	for _, callee := range callees {
		k.run(target{fn: callee.Body, args: args, captured: k.anyLasting})
	}
	if !complete {
		k.lose(args, "a function that is not known")
	}
}

// whenNeeded calls follow now if the call may be of a function that takes arena memory, and otherwise
// postpones it.
func (k *call) whenNeeded(given []*node, follow func()) {
	if k.common.StaticCallee() != nil || (k.library == nil || k.Reach.IsNearArena(k.fn)) && k.Reach.CallMayTake(k.common, k.fn) {
		follow()
	} else {
		k.postpone(given, follow)
	}
}
