package escape

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// builtin adds the edges of a call of a built-in function.
func (k *call) builtin(common *ir.CallCommon) {
	switch source.Builtin(common) {
	case "append":
		k.copy(k.args[0], k.result)
		k.point(k.result, "", k.newObject(local, k.site))
		for _, part := range k.args {
			k.copyElements(part, k.result, common.Args[0].Type())
		}
	case "copy":
		k.copyElements(k.args[1], k.args[0], common.Args[0].Type())
	case "recover":
		k.copy(k.anyLasting, k.result)
	default: // min, max and those of package unsafe return what they are given
		for _, arg := range k.args {
			k.copy(arg, k.result)
		}
	}
}

func (s site) copyElements(from, to *node, slice types.Type) {
	if !op.HasPlainElements(s.types.Apply(slice)) {
		elements := new(node)
		s.load(from, "", elements, "")
		s.store(to, "", elements)
	}
}
