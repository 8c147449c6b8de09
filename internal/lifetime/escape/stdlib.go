package escape

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// model adds the edges of a standard function whose source does not show what it does with pointers, and
// reports whether f is one.
func (k *call) model(f *types.Func, t target) bool {
	if f.Pkg() == nil {
		return false
	}
	switch pkg, name := f.Pkg().Path(), typeid.Short(f); {
	case pkg == "sync/atomic" && strings.HasSuffix(name, "Pointer"): // assembly, with write barriers
		k.load(t.args[0], "", k.result, "")
		if name != "LoadPointer" {
			k.store(t.args[0], "", t.args[len(t.args)-1])
		}
	case pkg == "internal/abi" && (name == "Escape" || name == "NoEscape"), pkg == "maps" && name == "Clone":
		k.copy(t.args[0], k.result) // the first two only mislead the compiler, and the last is in the runtime
	case pkg == "internal/abi" && name == "TypeOf", pkg == "internal/race", pkg == "runtime" && name == "KeepAlive":
		k.copy(k.anyLasting, k.result)
	case pkg == "reflect" && name == "ValueOf" && k.library != nil:
		k.whenCarrying(t.args[0], func() { k.library.abandon("code that uses reflection") })
		k.copy(k.anyLasting, k.result)
	case onlyReads(pkg, name):
		k.copy(k.anyLasting, k.result)
	case pkg == "sort" && strings.HasPrefix(name, "Slice"): // swaps elements by reflection
		k.callBack(t, 1, nil)
	case pkg == "fmt" && (name == "Errorf" || strings.Contains(strings.ToLower(name), "print") || strings.HasPrefix(name, "Append")):
		k.format(name, t)
	default:
		return false
	}
	return true
}

// onlyReads reports whether a function that works by reflection, or through pooled state, is known to keep
// and return no part of its arguments.
func onlyReads(pkg, name string) bool {
	switch pkg + "." + name {
	case "encoding/json.Marshal", "encoding/json.MarshalIndent", "encoding/json.Encoder.Encode", "encoding/json.Unmarshal",
		"encoding/binary.Read", "encoding/binary.Write", "encoding/binary.Size", "reflect.DeepEqual",
		"regexp.Regexp.Match", "regexp.Regexp.MatchString", "fmt.Sscan", "fmt.Sscanf", "fmt.Sscanln":
		return true
	}
	return false
}

// format stands for package fmt, which holds its operands in a pooled printer only while it runs.
func (k *call) format(name string, t target) {
	switch {
	case strings.HasPrefix(name, "Append"):
		k.copy(t.args[0], k.result)
	case name == "Errorf": // it may wrap the errors among them
		wrapper, operands := k.newObject(local, k.site), new(node)
		k.point(k.result, anywhere, wrapper)
		k.load(t.args[1], "", operands, "")
		errorMethod := types.NewFunc(token.NoPos, nil, "Error", nil)
		operands.watch(func(operand *derivation) {
			if typ, _ := k.dynamicType(operand.at); typ != nil {
				if method, _ := typeid.Method(typ, errorMethod); method == nil {
					return
				}
			}
			k.add(wrapper.contents, fact{anywhere, operand.pointer}, operand, k.site)
		})
	}
}

// callExternal adds the edges of a function that is not written in Go. Assembly has no write barriers, and so
// keeps no pointer. What is handed to the runtime without its type may be kept.
func (k *call) callExternal(t target) {
	isUntyped := func(v *types.Var) bool {
		return op.IsUnsafePointer(v.Type()) || typeid.IsInterface(v.Type()) || typeid.IsFunc(v.Type())
	}
	if slices.ContainsFunc(slices.Collect(t.fn.Signature.Params().Variables()), isUntyped) {
		k.lose(t.args, source.Label(t.fn)+", which has no Go source")
		return
	}
	k.copy(k.anyLasting, k.result)
	for _, arg := range t.args {
		k.move(arg, "", k.result, anywhere, k.site)
	}
}
