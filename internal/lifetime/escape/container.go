package escape

import (
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// operateContainer adds the edges of a method of Map, Heap, Queue or Ring, which are held as a built-in map is.
func (k *call) operateContainer(o op.Op, t target) {
	container := t.args[0]
	switch o {
	case op.Add:
		name := op.TypeName(typeid.Deref(t.fn.Signature.Recv().Type()))
		to, element := "a "+strings.ToLower(name), t.args[len(t.args)-1]
		k.storeAs(container, mapItems, element, contained, to)
		switch name {
		case "Map":
			k.storeAs(container, mapKeys, t.args[1], contained, to)
		case "Heap":
			k.whenCarrying(element, func() { k.compare(t, element) })
		}
	case op.Lookup, op.Extract:
		k.load(container, mapItems, k.result, field(0))
	case op.Address:
		k.offset(container, mapItems, k.result)
	case op.Entries:
		iterator := k.newObject(local, k.site)
		iterator.isIterator = true
		k.copy(container, iterator.contents)
		k.point(k.result, "", iterator)
	}
}

// compare passes an element to the less function of every heap of its type.
func (k *call) compare(push target, element *node) {
	typ := push.fn.Signature.Params().At(0).Type()
	for _, made := range k.heaps {
		if typeid.MayMatch(made.Call.StaticCallee().TypeArgs()[0], typ) {
			k.runCallees(&ir.CallCommon{Value: made.Call.Args[1]}, made.Parent(), []*node{element, element})
		}
	}
}

// iterate calls yield with the entries of a Map.
func (k *call) iterate(iterator *object, yield *node) {
	keys, items := new(node), new(node)
	k.load(iterator.contents, mapKeys, keys, "")
	k.load(iterator.contents, mapItems, items, "")
	k.callValue(yield, []*node{keys, items}, nil)
}
