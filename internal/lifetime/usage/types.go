package usage

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type instanceKey struct {
	within *ir.Function
	typ    string
}

// instances returns what a type within a function can stand for. They are not complete if the function
// may be instantiated out of view.
func (g *Graph) instances(t types.Type, within *ir.Function, seen map[instanceKey]bool) (all []types.Type, complete bool) {
	if !typeid.IsGeneric(t) {
		return []types.Type{t}, true
	}
	fn := source.Outermost(within)
	f, key := op.Declared(fn), instanceKey{fn, typeid.Of(t)}
	if seen[key] || f == nil || fn.TypeParams().Len() == 0 {
		return nil, seen[key]
	}
	seen[key] = true
	instances, complete := g.flow.Instances(f)
	complete = complete && !(f.Exported() && g.hasHiddenImporters(f.Pkg()))
	for _, instance := range instances {
		some, ok := g.instances(typeArguments(fn, instance.Func).Apply(t), instance.At.Parent(), seen)
		all, complete = append(all, some...), complete && ok
	}
	return all, complete
}

func typeArguments(generic, instance *ir.Function) typeid.Args {
	args := typeid.Args{}
	for i, arg := range instance.TypeArgs() {
		if i < generic.TypeParams().Len() {
			args[generic.TypeParams().At(i)] = arg
		}
	}
	return args
}
